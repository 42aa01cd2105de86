"""The sliders on a slide, and the menu that chooses them."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QMenu, QWidget

from playground.core.parameters import Spec, specs
from playground.scenes.bookmarks import MOST_SLIDERS
from playground.scenes.sliders import chosen_sliders, slidable
from playground.ui.paint.brush import text_width
from playground.ui.panels.form import Context, SliderControl
from playground.ui.panels.tuning import equivalents, tune, values_in_force
from playground.ui.slide import SLIDERS_A_ROW
from playground.ui.state.document import Document
from playground.ui.state.workspace import Workspace
from playground.ui.theme import CAPTION, FIGURE
from playground.ui.widgets.basic import label, row
from playground.ui.widgets.menus import add_checkable, refilled

# In the units of a slide.
HANDLE, GROOVE, VALUE_WIDTH, LEAST_LABEL = 24, 6, 92, 12
LABEL_SHARE = 0.45
_STYLE = """
QLabel {{ font-size: {label}px; }}
#value {{ font-size: {value}px; font-weight: bold; }}
QSlider {{ min-height: {handle}px; }}
QSlider::groove:horizontal {{ height: {groove}px; }}
QSlider::handle:horizontal {{ width: {handle}px; margin: -{overhang}px 0; border-radius: {radius}px; }}
"""


def slider_menu(document: Document, parent: QWidget) -> QMenu:
    menu = QMenu("Sliders on the slide", parent)
    return refilled(menu, partial(_fill, document), "No parameter here has a slider")


def _fill(document: Document, menu: QMenu) -> None:
    offered = slidable(document.scene) if document.state.has_scene else {}
    chosen = [name for name in document.state.sliders if name in offered]
    for name, spec in offered.items():
        toggled = tuple(each for each in offered if (each in chosen) != (each == name))
        choose = partial(document.amend, "Choose sliders", sliders=toggled)
        add_checkable(menu, spec.label, choose, name in chosen).setEnabled(len(toggled) <= MOST_SLIDERS)


class LargeSlider(SliderControl):
    """For the mouse alone: with the keyboard it would take the clicker's keys."""

    def place_parts(self) -> None:
        self.name = label(self.spec.label)
        self.field.setReadOnly(True)
        self.field.setAlignment(Qt.AlignmentFlag.AlignLeft)
        self.field.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        for part in (self.slider, self.field):
            part.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            part.setToolTip("")
        self.setLayout(row(self.name, (self.slider, 1), self.field, spacing=12))


class SliderStrip(QWidget):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self.workspace = workspace
        self.controls: dict[str, LargeSlider] = {}
        self._sized_for: tuple[float, int] | None = None
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)
        self._grid.setSizeConstraint(QGridLayout.SizeConstraint.SetNoConstraint)
        for place in range(SLIDERS_A_ROW):
            self._grid.setColumnStretch(place, 1)

    def refresh(self) -> None:
        chosen = chosen_sliders(self.workspace.document.state.bookmark())
        if chosen != {name: control.spec for name, control in self.controls.items()}:
            self._rebuild(chosen)
        self.setVisible(bool(chosen))
        values = values_in_force(self.workspace) if chosen else None
        for name, control in self.controls.items():
            overridden = (other := control.spec.overridden_by) and getattr(values, other) is not None
            control.display(equivalents(self.workspace).get(name) if overridden else getattr(values, name), Context())

    def magnify(self, scale: float) -> None:
        if not self.controls or (scale, self.width()) == self._sized_for:
            return
        self._sized_for = scale, self.width()
        columns = min(len(self.controls), SLIDERS_A_ROW)
        widest = max(text_width(control.spec.label, FIGURE) for control in self.controls.values())
        shrink = min(LABEL_SHARE * self.width() / scale / columns / max(widest, 1), 1)
        groove, overhang = round(GROOVE * scale), round((HANDLE - GROOVE) / 2 * scale)
        handle = groove + 2 * overhang
        sizes = {"label": round(max(shrink * FIGURE, LEAST_LABEL) * scale), "value": round(CAPTION * scale)}
        self.setStyleSheet(_STYLE.format(**sizes, handle=handle, groove=groove, overhang=overhang, radius=handle // 2))
        for control in self.controls.values():
            control.field.setFixedWidth(round(VALUE_WIDTH * scale))
            control.slider.handle_width = handle

    def _rebuild(self, chosen: dict[str, Spec]) -> None:
        for control in self.controls.values():
            self._grid.removeWidget(control)
            control.hide()
            control.deleteLater()
        self.controls = {name: LargeSlider(spec) for name, spec in chosen.items()}
        self._sized_for = None
        for index, (name, control) in enumerate(self.controls.items()):
            self._grid.addWidget(control, *divmod(index, SLIDERS_A_ROW), 1, SLIDERS_A_ROW if len(chosen) == 1 else 1)
            control.edited.connect(partial(self._moved, name, control.spec))

    def _moved(self, name: str, spec: Spec, value: float | None, drag: object) -> None:
        declared = specs(self.workspace.document.scene.settings())
        cleared = {other: declared[other].default for other in spec.clears}
        tune(self.workspace, f"Change {spec.label}", cleared | {name: value}, drag)
