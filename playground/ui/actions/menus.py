"""The menu bar, which holds every command."""

import random
from functools import partial

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from playground.algorithms.members import can_be_member
from playground.core.algorithm import Task
from playground.data import catalogue, edits
from playground.data.dataset import UNLABELLED, Recipe, blank
from playground.data.synthetic.generators import GENERATORS, generate
from playground.engine.scene import VALIDATION
from playground.ui.actions.classroom_menus import ClassroomMenus
from playground.ui.actions.exercise_menu import ExerciseMenu
from playground.ui.actions.export_actions import ExportActions
from playground.ui.actions.file_actions import FileActions
from playground.ui.canvas.tools import TOOLS
from playground.ui.classroom.presentation import Presentation
from playground.ui.panels.toolbar import LEAST_CLASSES, class_icon
from playground.ui.panels.transport import SPEEDS
from playground.ui.state.workspace import Workspace
from playground.ui.theme import THEMES
from playground.ui.widgets.basic import literal
from playground.ui.widgets.commands import Commands
from playground.ui.widgets.menus import refilled

Key = QKeySequence.StandardKey
ZOOM = 1.4


class Menus:
    """The window handles the commands that act on its own widgets, and fills `table_column` and `also_show`."""

    def __init__(
        self,
        bar: QMenuBar,
        workspace: Workspace,
        commands: Commands,
        file_actions: FileActions,
        export_actions: ExportActions,
        presentation: Presentation,
    ) -> None:
        self.workspace, self.document, self.commands = workspace, workspace.document, commands
        self.file_actions, self.presentation = file_actions, presentation
        self.classroom = classroom = ClassroomMenus(workspace, commands, file_actions, presentation)
        self.exercises = ExerciseMenu(commands, export_actions)
        self.by_title: dict[str, QMenu] = {}
        for title, fill in (
            ("&File", self._file),
            ("&Edit", self._edit),
            ("&Data", self._data),
            ("&Tools", self._tools),
            ("&Algorithm", self._algorithm),
            ("&Step", self._step),
            ("&View", self._view),
            ("&Compare", classroom.fill_compare),
            ("&Lesson", classroom.fill_lessons),
            ("&Present", classroom.fill_present),
            ("Exe&rcises", self.exercises.fill),
            ("E&xport", partial(export_actions.fill, commands)),
            ("&Help", self._help),
        ):
            self.by_title[title.replace("&", "")] = menu = bar.addMenu(title)
            fill(menu)
        classroom.connect()
        history = self.document.history
        for signal in (self.workspace.player.progressed, self.workspace.tool_changed, history.indexChanged):
            signal.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        commands, player, history = self.commands, self.workspace.player, self.document.history
        commands[self.workspace.tool].setChecked(True)
        commands["undo"].setEnabled(history.canUndo())
        commands["redo"].setEnabled(history.canRedo())
        commands["undo"].setText(f"Undo {history.undoText()}".strip())
        commands["redo"].setText(f"Redo {history.redoText()}".strip())
        commands.set_icon("play", "pause" if player.playback.playing else "play", on_accent=True)
        commands["validate"].setEnabled(can_be_member(player.algorithm, Task.EVALUATE))
        stopped = player.timeline.stopped
        commands["stop"].setText("Run again" if stopped else "Stop")
        commands["stop"].setEnabled(stopped or not player.timeline.finished)

    def _file(self, menu: QMenu) -> None:
        add, file_actions = partial(self.commands.add, menu), self.file_actions
        add("clear", "New drawing", self._clear, Key.New, "trash-can-outline", "clear the canvas")
        add("new-table", "New table", None, "Ctrl+Shift+N", help="an empty table to type in")
        add("open", "Open…", file_actions.ask_open, Key.Open, help="a table, a scene or a lesson")
        refilled(menu.addMenu("Open recent"), file_actions.list_recent, "No files yet")
        refilled(menu.addMenu("Recover unsaved work"), file_actions.autosave.fill, "Nothing to recover")
        menu.addSeparator()
        add("save", "Save", file_actions.save, Key.Save, help="the scene, or the whole lesson")
        add("save-as", "Save as…", file_actions.ask_save, "Ctrl+Shift+S")
        menu.addSeparator()
        add("quit", "Quit", None, "Ctrl+Q", help="unsaved work comes back next time")

    def _clear(self) -> None:
        self.document.load_data("Clear", blank())

    def _edit(self, menu: QMenu) -> None:
        add, history = partial(self.commands.add, menu), self.document.history
        add("undo", "Undo", history.undo, Key.Undo, "undo")
        add("redo", "Redo", history.redo, [Key.Redo, "Ctrl+Y", "Ctrl+Shift+Z"], "redo")
        menu.addSeparator()
        add("paste", "Paste a table", self.file_actions.paste, Key.Paste, help="cells copied from a spreadsheet")
        add("select-all", "Select all points", self._select_all, Key.SelectAll)
        add("delete", "Delete selected", None, ["Del", "Backspace"])
        add("dismiss", "Dismiss", None, "Esc", help="a presentation, question, selection or probe")
        add("offer", "Take the canvas's suggestion", None, "Ctrl+Return")
        self.table_column = menu.addMenu("Table column")

    def _select_all(self) -> None:
        self.workspace.choose_tool("lasso")
        self.document.select(list(range(len(self.document.data))))

    def _data(self, menu: QMenu) -> None:
        add = self.commands.add
        menu.addActions([self.commands["open"], self.commands["clear"]])
        menu.addSeparator()
        families = {shape.family: QMenu(shape.family, menu) for shape in GENERATORS.values() if shape.family}
        for name, shape in GENERATORS.items():
            place = families.get(shape.family, menu)
            add(place, f"data:{name}", shape.title, partial(self._generate, name), help="generated points")
        menu.addSeparator()
        for submenu in (*families.values(), real := QMenu("Real data", menu)):
            menu.addMenu(submenu)
        for name, entry in catalogue.catalogue().items():
            add(real, f"data:{name}", entry["title"], partial(self._load, name), help=f"licence: {entry['licence']}")

    def _generate(self, name: str) -> None:
        last = self.document.data.recipe or Recipe(name)
        self.document.load_data("Generate data", generate(Recipe(name, last.size, last.noise, last.seed)))

    def _load(self, name: str) -> None:
        self.document.load_data("Open dataset", catalogue.with_plain_names(catalogue.load(name), name))

    def _tools(self, menu: QMenu) -> None:
        add, workspace, group = partial(self.commands.add, menu), self.workspace, QActionGroup(menu)
        for name, tool in TOOLS.items():
            choose = partial(workspace.choose_tool, name)
            group.addAction(add(name, tool.title, choose, tool.key, tool.icon, tool.help, checkable=True))
        add("pad", "Draw a digit", None, "I", help="for the model on screen to read")
        menu.addSeparator()
        self.classes = refilled(menu.addMenu("Class"), self._list_classes)
        for label in range(UNLABELLED, 9):
            choose = partial(workspace.choose_label, label)
            self.commands.add(self.classes, f"class:{label}", f"Class {label + 1}", choose, str(label + 1))
        add("new-class", "New class", self._new_class, "N", "plus")

    def _new_class(self) -> None:
        self.workspace.choose_label(max(len(self.document.data.classes), LEAST_CLASSES))

    def _list_classes(self, menu: QMenu) -> None:
        names = ["Unlabelled", *edits.class_names(self.document.data.classes, LEAST_CLASSES)]
        for label, name in enumerate(names, UNLABELLED):
            text = literal(name) + (f"\t{label + 1}" if label < 9 else "")
            menu.addAction(class_icon(label, self.workspace.theme), text, partial(self.workspace.choose_label, label))

    def _algorithm(self, menu: QMenu) -> None:
        add = partial(self.commands.add, menu)
        add("find", "Find an algorithm or a lesson", None, Key.Find)
        self.algorithms: dict[str, QMenu] = {}
        self.workspace.catalogue.changed.connect(partial(self._list_algorithms, menu, menu.addSeparator()))
        for case in ("works", "fails"):
            add(f"example:{case}", f"Show where it {case}", None)
        add("validate", "Cross-validate this", partial(self.document.choose_algorithm, VALIDATION), "Ctrl+E")
        add("defaults", "Reset the parameters", lambda: self.document.change("Reset parameters", parameters={}))

    def _list_algorithms(self, menu: QMenu, before: QAction) -> None:
        for submenu in self.algorithms.values():
            submenu.clear()
        for each in self.workspace.catalogue.entries.values():
            if each.heading not in self.algorithms:
                self.algorithms[each.heading] = QMenu(each.heading, menu)
                menu.insertMenu(before, self.algorithms[each.heading])
            choose = partial(self.document.choose_algorithm, each.id)
            self.algorithms[each.heading].addAction(literal(each.title), choose)

    def _step(self, menu: QMenu) -> None:
        add, player = partial(self.commands.add, menu), self.workspace.player

        def move(by: int) -> None:
            player.playback.pause()
            if not self.document.state.has_scene and abs(by) == 1:
                self.file_actions.course.turn(by)
            elif by == 1 and self.workspace.quiz.waiting:
                self.workspace.quiz.ask_or_reveal()
            elif by == 1 and player.timeline.at_end and self.presentation.presenter:  # some clickers send arrows
                self.file_actions.course.turn(1)
            else:
                {-2: player.timeline.first, 2: player.timeline.last}.get(by, partial(player.timeline.step, by))()

        def change_speed(by: int) -> None:
            speeds = list(SPEEDS)
            player.playback.set_speed(speeds[min(max(speeds.index(player.playback.speed) + by, 0), len(speeds) - 1)])

        def stop_or_rerun() -> None:
            player.rerun() if player.timeline.finished else player.fetcher.stop()

        add("play", "Play or pause", player.playback.toggle, "Space")
        add("forward", "Forward", partial(move, 1), "Right", "step-forward")
        add("back", "Back", partial(move, -1), "Left", "step-backward")
        add("first", "First step", partial(move, -2), "Home", "skip-backward")
        add("last", "Last step", partial(move, 2), "End", "skip-forward")
        menu.addSeparator()
        add("coarser", "Bigger steps", lambda: player.timeline.choose_grain(player.timeline.grain + 1), "]")
        add("finer", "Smaller steps", lambda: player.timeline.choose_grain(player.timeline.grain - 1), "[")
        add("faster", "Faster", partial(change_speed, 1), "Shift+Up")
        add("slower", "Slower", partial(change_speed, -1), "Shift+Down")
        menu.addSeparator()
        add("reroll", "New seed", self._reroll, "R", "dice-5-outline", "another random start and split")
        add("stop", "Stop", stop_or_rerun, "Ctrl+.", help="end a long run where it is")

    def _reroll(self) -> None:
        others = [seed for seed in range(1000) if seed != self.document.scene.seed]
        self.document.change("New seed", seed=random.choice(others))

    def _view(self, menu: QMenu) -> None:
        add = partial(self.commands.add, menu)
        camera = self.workspace.player.camera
        add("zoom-in", "Zoom in", partial(camera.zoom, ZOOM), ["+", "="])
        add("zoom-out", "Zoom out", partial(camera.zoom, 1 / ZOOM), "-")
        add("fit", "Fit the points", camera.look_at, "F", "fit-to-screen-outline")
        snap, number = self.workspace.snapping.toggle, self._toggle_numbers
        add("snap", "Snap to a grid", snap, "Ctrl+G", "grid", "for new and dragged points", checkable=True)
        add("number", "Number the points", number, "#", help="in a new first column of the table", checkable=True)
        self.workspace.snapping.changed.connect(self._tick_grid_and_numbers)
        self._tick_grid_and_numbers()
        menu.addSeparator()
        add("table", "Table", None, "Ctrl+T", "table", "see and edit the rows", checkable=True)
        add("code", "Code", self.workspace.toggle_code, "Ctrl+U", "code-tags", "see the lines that have just run")
        add("enlarge", "Larger chart", None, "Ctrl+L", "arrow-expand", checkable=True)
        add("swap", "Swap the chart and the canvas", self.workspace.swap, "C", "swap-horizontal")
        self.also_show = menu.addMenu("Also show")
        motion = self.workspace.motion
        animate = add("animate", "Animate steps", lambda: motion.enable(not motion.enabled), checkable=True)
        animate.setChecked(motion.enabled)
        themes, group = menu.addMenu("Theme"), QActionGroup(menu)
        titles = {"system": "Follow the system"} | {name: theme.name for name, theme in THEMES.items()}
        for name, title in titles.items():
            choose = partial(self.workspace.choose_theme, name)
            action = self.commands.add(themes, f"theme:{name}", title, choose, checkable=True)
            group.addAction(action).setChecked(name == self.workspace.theme_name)

    def _toggle_numbers(self) -> None:
        self.document.edit("Number the points", edits.toggle_numbers)
        self._tick_grid_and_numbers()  # also after a refusal

    def _tick_grid_and_numbers(self) -> None:
        self.commands["snap"].setChecked(self.workspace.snapping.on)
        self.commands["number"].setChecked(edits.is_numbered(self.document.data))

    def _help(self, menu: QMenu) -> None:
        add, say = partial(self.commands.add, menu), self.workspace.said.emit
        add("glossary", "Glossary", None, "F1", help="the terms on screen come first")
        add("keys", "Keys", None, ["?", "Ctrl+/"])
        menu.addSeparator()
        no_credit = "These points were drawn, generated or opened here."
        add("credit", "About this data", lambda: say(self.document.data.credit or no_credit))
        add("log", "Open the error log", None)
