"""A seeded user who does anything, mostly while the worker is still busy, and checks the window as it goes."""

import random
from collections import Counter

import numpy as np
from PySide6.QtCore import QDeadlineTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QSlider

from playground.algorithms import registry
from playground.data import catalogue
from playground.data.synthetic.generators import GENERATORS
from playground.engine.worker.service import Service
from playground.exercises.topics import topics
from playground.scenes import files, library, recovery
from playground.scenes.bookmarks import Lesson
from playground.ui.state.state import same_work
from playground.ui.widgets.basic import Choice

KEYS = [
    *"PSTXEMLQDO0123NFRAGVWBKI[]+-",
    *("Right", "Left", "PgDown", "PgUp", "Home", "End", "Space", "Del", "Esc", "F5", "Ctrl+Z", "Ctrl+Y", "Ctrl+A"),
    *("Ctrl+D", "Ctrl+Shift+D", "Ctrl+Tab", "Ctrl+Return", "Ctrl+Right", "Ctrl+L", "Ctrl+T", "Ctrl+E", "Ctrl+."),
    "Ctrl+Left",
]
LESSON_COMMANDS = ("add-scene", "add-scene", "start-here", "keep-temporary", "discard-temporary", "close-lesson")
CELL_KEYS = ("1", "7", "a", "Tab", "Shift+Backtab", "Return", "Up")
PRACTICE_KEYS = [*KEYS, *["Return", "Tab", "Alt+S", "Ctrl+N", "Ctrl+F", "Down", "/"] * 3]
IN_THREE_DIMENSIONS = [
    ("kernel-perceptron", "Lifted"),
    ("linear-regression", "Surface 3D"),
    ("optimisers", "Race 3D"),
]
DATA = [*GENERATORS, *catalogue.catalogue()]
FRAME_MS = 1_500  # a frame that takes longer is not waited for, and so not compared


def assert_same_table(one, other):
    assert one.names == other.names and one.classes == other.classes
    np.testing.assert_array_equal(one.ids, other.ids)
    for name in one.names:
        np.testing.assert_array_equal(one.column(name).values, other.column(name).values)


def scene_count(content):
    return len(content.slides) if isinstance(content, Lesson) else 1


class RandomUser:
    def __init__(self, app, seed, path):
        self.app, self.window, self.document = app, app.window, app.document
        self.rng, self.path, self.done = random.Random(seed), path, Counter()
        self.removed_before_recovery = Counter()  # by document
        self.habits = {
            self.press: 10,
            self.draw: 5,
            self.touch_chart: 1,
            self.zoom_chart: 1,
            self.turn_in_three_dimensions: 0.3,
            self.hover: 1,
            self.switch_algorithm: 3,
            self.switch_data: 2,
            self.open_lesson: 0.3,
            self.tune: 3,
            self.scrub: 1,
            self.kill_worker: 0.05,
            self.save_and_reopen: 0.3,
            self.undo_and_redo: 0.3,
            self.edit_lesson: 1.5,
            self.turn_away_and_back: 0.5,
            self.type_in_table: 0.5,
            self.save: 0.5,
            self.recover: 0.3,
            self.check_frames: 1,
            self.practise: 0.5,
        }

    def act(self):
        self.app.focus(self.app.canvas)
        (habit,) = self.rng.choices(list(self.habits), list(self.habits.values()))
        try:
            habit()
        except Exception as error:
            error.add_note(self.situation())
            raise
        self.done[habit.__name__] += 1
        QTest.qWait(self.rng.choice([0, 0, 5, 40]))
        QApplication.processEvents()
        for player in self.app.workspace.panes.players:
            assert player.scene.data is self.document.data
            assert player.frame.plane or len(player.frame.points.xy) == len(self.document.data)

    def situation(self):
        """Timing differs from run to run, so a seed may not bring a failure back."""
        lines = [f"After {dict(self.done)}", f"Last said: {self.app.said[-3:]}"]
        for player in self.app.workspace.panes.players:
            scene, progress = player.scene, player.timeline.progress
            lines.append(f"{scene.algorithm} {dict(scene.parameters)} on {len(scene.data)} rows of {scene.data.name}")
            lines.append(f"  {player.timeline.position}, playing: {player.playback.playing}, {progress!r:.200}")
        return "\n".join(lines)

    def spots(self, widget, count):
        return [(self.rng.uniform(0, widget.width()), self.rng.uniform(0, widget.height())) for _ in range(count)]

    def stroke(self, widget):
        self.app.drag(widget, *self.spots(widget, self.rng.choice([1, 1, 3])), settle=False)

    def press(self):
        self.app.press(self.rng.choice(KEYS), settle=False)

    def draw(self):
        self.stroke(self.rng.choice(list((self.app.presenter or self.window).panes.canvases.values())))

    def touch_chart(self):
        self.stroke(self.window.charts.view)

    def zoom_chart(self):
        view = self.window.charts.view
        (spot,) = self.spots(view, 1)
        self.app.scroll(view, spot, self.rng.choice([-20, -1, 1, 3, 40]), settle=False)
        self.stroke(view)

    def turn_in_three_dimensions(self):
        algorithm, chart = self.rng.choice(IN_THREE_DIMENSIONS)
        self.document.choose_algorithm(algorithm)
        self.window.commands["example:works"].trigger()
        self.app.workspace.choose_chart(chart)
        self.app.until(lambda: self.app.player.up_to_date)
        self.app.drag(self.window.charts.view, *self.spots(self.window.charts.view, 3), settle=False)
        self.done["3-D views turned"] += bool(self.app.workspace.turns)

    def hover(self):
        self.app.hover(self.app.canvas, *self.spots(self.app.canvas, 1))

    def scrub(self):
        self.stroke(self.window.transport.scrubber)

    def switch_algorithm(self):
        self.document.choose_algorithm(self.rng.choice(list(registry())))

    def switch_data(self):
        name = f"data:{self.rng.choice(DATA)}"
        self.window.commands[self.rng.choice([name, name, name, "example:works", "example:fails", "clear"])].trigger()

    def open_lesson(self):
        self.window.course.open(library.lesson(self.rng.choice(list(library.outlines()))))

    def tune(self):
        panel = self.window.centralWidget()
        controls = [each for kind in (QSlider, Choice, QCheckBox) for each in panel.findChildren(kind)]
        if not (visible := [each for each in controls if each.isVisible()]):  # as on a slide of text
            return
        control = self.rng.choice(visible)
        if isinstance(control, QCheckBox):
            control.click()
        elif isinstance(control, QSlider):
            control.setValue(self.rng.choice([control.minimum(), control.maximum(), control.maximum() // 2]))
        elif control.count():
            control.setCurrentIndex(self.rng.randrange(control.count()))
            control.activated.emit(control.currentIndex())

    def edit_lesson(self):
        commands = [self.window.commands[name].trigger for name in LESSON_COMMANDS]
        self.rng.choice([*commands, *(self.window.editor.buttons[text].click for text in ("Remove", "↑", "↓"))])()
        if self.window.editor.isVisible():
            self.window.editor.buttons["Done"].click()

    def turn_away_and_back(self):
        before, course = self.document.state, self.window.course
        if before.lesson:
            course.go_to(self.rng.randrange(len(before.lesson.slots)))
            course.go_to(before.lesson.index)
            assert same_work(self.document.state.bookmark(), before.bookmark())
            assert self.document.modified == before.modified

    def type_in_table(self):
        if (table := self.window.table).isVisible():
            self.app.focus(table)
            table.setCurrentIndex(table.cells.index(self.rng.choice([0, len(self.document.data)]), 0))
            self.app.press(*self.rng.choices(CELL_KEYS, k=4), "Ctrl+A", settle=False)

    def save(self):
        """The file loses a scene only after a question, or if the user has removed it."""
        state, file_actions = self.document.state, self.window.file_actions
        if state.file.path:
            held = scene_count(files.load(self.path))
            self.window.commands["save"].trigger()
            self.app.until(lambda: not file_actions.background.pending)
            if self.app.question:
                QApplication.activeModalWidget().reject()
            else:
                assert scene_count(files.load(self.path)) >= held - self.removed(state) and not state.modified

    def removed(self, state):
        """How many scenes the user took out, before a recovery too."""
        return self.removed_before_recovery[state.file] + (len(state.lesson.removed) if state.lesson else 0)

    def recover(self):
        autosave, before = self.window.file_actions.autosave, self.document.state
        autosave.flush()
        assert autosave.path.exists() == before.unsaved
        if before.unsaved:
            self.app.workspace.open_document("Recover", recovery.load(autosave.path))
            after = self.document.state
            self.removed_before_recovery[after.file] = self.removed(before)
            assert_same_table(after.scene.data, before.scene.data)
            assert (len(after.ink), bool(after.ghost)) == (len(before.ink), bool(before.ghost))
            assert len(after.origins) == len(before.origins)

    def practise(self):
        """No key or stroke reaches the user's own work, or shows a step that is still to be answered."""
        before = self.document.state
        self.window.practise(self.rng.choice(list(topics())))
        self.app.focus(self.window)
        practice = self.window.practice
        page, quiz = practice.page, practice.workspace.quiz
        for _ in range(self.rng.randint(1, 20)):
            if self.rng.random() < 0.6:
                self.app.press(self.rng.choice(PRACTICE_KEYS), settle=False)
            elif self.rng.random() < 0.3:
                self.stroke(self.rng.choice([page.canvas, page.solution.view]))
            else:
                (page.question.show_me if practice.attempt.waiting else page.question.primary).click()
            QTest.qWait(self.rng.choice([0, 5]))
            assert practice.workspace.document.data is practice.attempt.exercise.scene.data
            if not (quiz.finished or quiz.hides(quiz.player.frame)):
                assert page.canvas.shown_frame().index < practice.attempt.unanswered[0].step
            if dialog := QApplication.activeModalWidget():
                dialog.reject()
                self.app.focus(self.window)
        practice.commands["leave"].trigger()
        assert self.document.state is before

    def kill_worker(self):
        self.app.workspace.worker.process.kill()

    def save_and_reopen(self):
        file_actions, file = self.window.file_actions, self.document.state.file
        before = files.first_bookmark(file_actions.content()).scene
        file_actions.save_to(self.path)
        file_actions.open(self.path)
        self.app.until(lambda: not file_actions.background.pending)
        assert self.document.state.file is not file
        scenes = [files.first_bookmark(each).scene for each in (files.load(self.path), file_actions.content())]
        if self.document.state.has_scene:  # a lesson may open on a slide of text
            scenes.append(self.document.scene)
        for scene in scenes:
            after, wanted = ((each.algorithm, each.settings(), each.seed) for each in (scene, before))
            assert after == wanted, (after, wanted)
            assert_same_table(scene.data, before.data)

    def undo_and_redo(self):
        history, before = self.document.history, self.document.data
        steps = min(self.rng.randint(1, 12), history.index())
        for name in ["undo"] * steps + ["redo"] * steps:
            self.window.commands[name].trigger()
        assert_same_table(self.document.data, before)

    def check_frames(self):
        """Each pane shows what an engine that has seen nothing else makes of its scene."""
        self.app.player.playback.pause()
        players, deadline = self.app.workspace.panes.players, QDeadlineTimer(FRAME_MS)
        while not (all(player.up_to_date for player in players) or deadline.hasExpired()):
            QTest.qWait(2)
        for player in (each for each in players if each.up_to_date):
            frame = player.frame
            if (
                frame.problem and frame.problem.text.startswith("Stopped")
            ) or player.timeline.progress.outcome == "stopped":
                continue
            service = Service()
            if frame.problem:  # it may have been refused at a later step, which the window had looked ahead to
                service.complete(player.scene)
            fresh = service.show(
                None if frame.problem else player.scene, player.timeline.position, player.viewport, player.camera.probe
            )
            if fresh.reached:
                self.done["frames compared"] += 1
                assert (frame.index, frame.caption) == (fresh.frame.index, fresh.frame.caption), frame.problem
                assert getattr(frame.problem, "text", "") == getattr(fresh.frame.problem, "text", "")
                np.testing.assert_array_equal(frame.points.xy, fresh.frame.points.xy)
                np.testing.assert_array_equal(frame.results, fresh.frame.results)
