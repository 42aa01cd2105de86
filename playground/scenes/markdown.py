"""A slide's Markdown as HTML that runs and loads nothing: raw HTML, links and images stay as they were typed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from html import escape
from typing import TYPE_CHECKING, Any

from playground.engine.worker.maths import Formula

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

MOST_LETTERS = 10_000  # far more than a slide has room for
_GAP = "\0"  # the parser replaces any that the text has


@dataclass(frozen=True)
class Markup:
    """Pieces of HTML, with a formula between each and the next."""

    pieces: tuple[str, ...]
    formulas: tuple[Formula, ...] = ()

    def html(self, maths: Callable[[Formula], str]) -> str:
        between = [*map(maths, self.formulas), ""]
        return "".join(piece + formula for piece, formula in zip(self.pieces, between, strict=True))


@lru_cache(maxsize=256)
def parse(text: str, markdown: bool = True) -> Markup:
    if len(text) > MOST_LETTERS:
        text = f"{text[:MOST_LETTERS]}…"
    if not text.strip():
        return Markup(("",))
    if not markdown:
        return Markup((f'<p style="white-space: pre-wrap">{escape(text)}</p>',))
    formulas: list[Formula] = []
    html = _parser().render(text, {"formulas": formulas}).strip()
    return Markup(tuple(html.split(_GAP)), tuple(formulas))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # a launch without a lesson does not need it
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False, "breaks": True})
    parser.enable("table").disable(["link", "image", "autolink", "reference", "entity"])
    # As in Pandoc, no space may lie just inside the dollars, nor a digit just outside: "$5 and $10" is prose.
    parser.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True)
    for rule in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(rule, _set_aside)
    return parser


def _set_aside(renderer: Any, tokens: Sequence[Any], index: int, options: Any, env: dict[str, Any]) -> str:
    token = tokens[index]
    env["formulas"].append(Formula(token.content.strip(), display=token.type != "math_inline"))
    return _GAP if token.type == "math_inline" else f'<p align="center">{_GAP}</p>'
