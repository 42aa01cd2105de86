"""The step's formula and tables. Its charts and code may tell of later steps, so they wait for the last answer."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QResizeEvent

from playground.core.charts.calculation import CALCULATION
from playground.engine.frames.views import CODE
from playground.ui.paint.brush import CENTRE, Brush
from playground.ui.paint.step_text import paint_formula, svg_renderer
from playground.ui.panels.chart_view import ChartView
from playground.ui.panels.code_view import CodeView
from playground.ui.panels.tabs import TabBar
from playground.ui.practice.workspace import ExerciseWorkspace
from playground.ui.widgets.basic import Card, Choice, Painted, column, row

FORMULA, CHARTS, CODE_TAB = "Formula", "Charts", "Code"
LINE_GAP = 5
HEIGHT_FOR_BOTH = 270  # in a lower card the formula and the tables take turns
MOST_FOR_FORMULA = 0.4


class SolutionCard(Card):
    workspace: ExerciseWorkspace

    def __init__(self, workspace: ExerciseWorkspace) -> None:
        super().__init__(workspace)
        self._wanted, self._chart = CALCULATION, ""
        self.choice = Choice("Chart", letters=8)
        self.choice.setObjectName("quiet")
        self.choice.activated.connect(self._pick_chart)
        self.tabs = TabBar("The step's working")
        self.tabs.currentChanged.connect(self._pick)
        self.formula = Painted(workspace, "Formula", self._paint_formula)
        self.view = ChartView(workspace)
        self.view.setMinimumSize(100, 40)
        self.view.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.code = CodeView(workspace)
        self.code.copy.hide()
        parts = (self.formula, 1), (self.view, 1), (self.code, 1)
        self.setLayout(column(row((self.tabs, 1), self.choice, spacing=0), *parts, margins=(8, 1, 5, 3), spacing=3))
        for signal in (workspace.frames_changed, workspace.player.details.changed):
            signal.connect(self.refresh)
        self.refresh()

    @property
    def lines(self) -> list[str | None]:
        """Of the formula, as SVG."""
        player = self.workspace.player
        return [] if self.workspace.quiz.hides(player.frame) else player.formula

    def refresh(self) -> None:
        workspace, frame = self.workspace, self.workspace.player.frame
        has_tables = bool(frame.calculation.tables) and not workspace.quiz.hides(frame)
        in_turns = has_tables and bool(self.lines) and self.height() < HEIGHT_FOR_BOTH
        charts = {chart.title: chart for chart in frame.charts} if workspace.quiz.finished else {}
        titles = [CALCULATION, *[FORMULA] * in_turns, *[CHARTS] * bool(charts), *[CODE_TAB] * workspace.quiz.finished]
        title = self._wanted if self._wanted in titles else CALCULATION
        self.tabs.display(titles, title)
        chart = self._chart if self._chart in charts else next(iter(charts), "")
        self.choice.offer({name: name for name in charts}, chart)
        self.choice.setVisible(title == CHARTS)
        shown = {CALCULATION: frame.calculation if has_tables else None, CHARTS: charts.get(chart)}.get(title)
        self.view.setVisible(shown is not None)
        self.view.display([shown] if shown else [])
        self.code.setVisible(title == CODE_TAB)
        self.formula.setVisible(title == FORMULA or (title == CALCULATION and not in_turns))
        self.formula.setMaximumHeight(self._formula_height() if shown else self.maximumHeight())
        self.formula.update()

    def _pick(self, tab: int) -> None:
        self._wanted = self.tabs.titles[tab]
        self.workspace.choose_chart(CODE if self._wanted == CODE_TAB else "")
        self.refresh()

    def _pick_chart(self) -> None:
        self._chart = self.choice.currentData()
        self.refresh()

    def start_over(self) -> None:
        self._pick(0)

    def _formula_height(self) -> int:
        sizes = [svg_renderer(svg, self.workspace.theme.ink).viewBoxF() for svg in self.lines if svg]
        scale = min([1, *(self.width() / size.width() for size in sizes)])
        return round(min(scale * sum(size.height() + LINE_GAP for size in sizes), MOST_FOR_FORMULA * self.height()))

    def _paint_formula(self, brush: Brush, rect: QRectF) -> None:
        if self.lines:
            paint_formula(brush, rect, self.lines)
        elif not self.workspace.quiz.finished:
            brush.text(rect, "The working comes after your answer.", brush.theme.muted, align=CENTRE)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()
