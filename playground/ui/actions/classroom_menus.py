"""The menus for giving a class: comparing, lessons and presenting."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from playground.scenes import library
from playground.scenes.bookmarks import MOST_PANES
from playground.ui.actions.file_actions import FileActions
from playground.ui.classroom.presentation import Presentation
from playground.ui.classroom.sliders import slider_menu
from playground.ui.state.workspace import Workspace
from playground.ui.widgets.commands import Commands
from playground.ui.widgets.menus import refilled


class ClassroomMenus:
    def __init__(
        self, workspace: Workspace, commands: Commands, file_actions: FileActions, presentation: Presentation
    ) -> None:
        self.workspace, self.panes, self.commands = workspace, workspace.panes, commands
        self.file_actions, self.course, self.presenting = file_actions, file_actions.course, presentation

    def fill_compare(self, menu: QMenu) -> None:
        add, panes = partial(self.commands.add, menu), self.panes

        def next_pane() -> None:
            panes.activate((panes.comparison.place + 1) % len(panes.players))

        add("add-pane", "Add a pane", panes.add, "Ctrl+D", help="a copy of this one, to change")
        control_tab = QKeySequence.StandardKey.NextChild  # on a Mac "Ctrl+Tab" would be the system's ⌘Tab
        add("next-pane", "Next pane", next_pane, control_tab, help="the one that the controls belong to")
        add("together", "On one timeline", panes.toggle_together, help="else each at its end", checkable=True)
        add("shaded", "Shade where they disagree", panes.toggle_shading, checkable=True)
        add("one-pane", "Stop comparing", panes.end, "Ctrl+Shift+D")
        menu.addSeparator()
        pin = self.workspace.overlay.toggle_ghost
        add("pin", "Pin this result as a ghost", pin, "G", help="then change something", checkable=True)

    def fill_lessons(self, menu: QMenu) -> None:
        add, course, file_actions = partial(self.commands.add, menu), self.course, self.file_actions
        add("lessons", "Lessons…", None, "Ctrl+B", "school-outline", "those that come with the playground")
        add("tour", "Take the tour", lambda: course.open(library.lesson(library.TOUR)))
        menu.addSeparator()
        add("next-scene", "Next slide", partial(course.turn, 1), "Ctrl+Right", "chevron-right")
        add("previous-scene", "Previous slide", partial(course.turn, -1), "Ctrl+Left", "chevron-left")
        menu.addSeparator()
        add("add-scene", "Add this scene", course.add_scene, "Ctrl+K", help="the first starts a lesson")
        add("add-title", "Add a title slide", partial(course.add_slide, "title"))
        add("add-text", "Add a text slide", partial(course.add_slide, "text"))
        add("add-picture", "Add a picture slide", partial(course.add_slide, "picture"))
        add("picture", "Choose a picture…", file_actions.ask_picture, help="for this picture slide, or a new one")
        add("add-from-file", "Add scenes from a file…", file_actions.ask_add_scenes)
        add("start-here", "Start this scene here", course.start_here, help="at the step, and with the view, on screen")
        add("bookmark", "Bookmark this step", course.toggle_stop, "K", help="a clicker then jumps between bookmarks")
        add("edit-lesson", "Edit the lesson", None, icon="pencil-outline", checkable=True)
        menu.addSeparator()
        add("keep-temporary", "Keep what was changed while presenting", course.keep_temporary)
        add("discard-temporary", "Discard what was changed while presenting", course.discard_temporary)
        menu.addSeparator()
        add("close-lesson", "Close the lesson", course.close, icon="close")

    def fill_present(self, menu: QMenu) -> None:
        add, presenting, workspace = partial(self.commands.add, menu), self.presenting, self.workspace
        add("present", "Present", presenting.toggle, ["F5", "Shift+F5"], "presentation-play", "Esc leaves")
        refilled(menu.addMenu("Present on"), presenting.list_screens)
        menu.addMenu(slider_menu(workspace.document, menu))
        menu.addSeparator()
        add("next", "Next", partial(self._click, self.course.advance), "PgDown", "chevron-right")
        add("previous", "Previous", partial(self._click, self.course.retreat), "PgUp", "chevron-left")
        add(
            "ask", "Ask the class", workspace.quiz.ask_or_reveal, "A", "account-question-outline", "guess the next step"
        )
        add("next-view", "Next view", workspace.next_chart, "V", "chart-box-outline", "beside the canvas")
        add("wipe", "Wipe the pen's notes", workspace.overlay.wipe, "W")
        menu.addSeparator()
        add("blank", "Blank the screen", presenting.blank, ["B", "."])
        add("larger", "Larger text", partial(presenting.zoom, 1), ["Ctrl++", "Ctrl+="])
        add("smaller", "Smaller text", partial(presenting.zoom, -1), "Ctrl+-")

    def connect(self) -> None:
        for signal in (self.workspace.document.changed, self.workspace.frames_changed, self.presenting.changed):
            signal.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        commands, comparison, lesson = self.commands, self.panes.comparison, self.course.current
        enabled = {
            ("add-pane",): len(comparison.rivals) + 1 < MOST_PANES,
            ("next-pane", "together", "shaded", "one-pane"): comparison.rivals,
            ("add-from-file", "close-lesson"): lesson,
            ("start-here", "bookmark"): lesson and lesson.slide.has_scene,
            ("keep-temporary", "discard-temporary"): lesson and lesson.temporary,
            ("next-scene",): lesson and lesson.index + 1 < len(lesson.lesson.slides),
            ("previous-scene",): lesson and lesson.index,
            ("blank", "larger", "smaller"): self.presenting.presenter,
        }
        for names, condition in enabled.items():
            for name in names:
                commands[name].setEnabled(bool(condition))
        commands["together"].setChecked(comparison.together)
        commands["shaded"].setChecked(comparison.shaded)
        commands["pin"].setChecked(self.workspace.document.state.ghost is not None)
        commands["ask"].setIconText("Reveal" if self.workspace.quiz.waiting else "Ask")

    def _click(self, move: Callable[[], None]) -> None:
        if not self.presenting.blank(False):  # the first click after blanking only brings the picture back
            move()
