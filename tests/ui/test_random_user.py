"""PLAYGROUND_ACTIONS and PLAYGROUND_SEED make it a longer or another run."""

import os

from tests.ui.random_user import RandomUser


def test_nothing_breaks_no_frame_is_stale_and_no_point_is_lost(app, tmp_path, caplog):
    user = RandomUser(app, int(os.environ.get("PLAYGROUND_SEED", 0)), tmp_path / "scene.playground")
    for _ in range(int(os.environ.get("PLAYGROUND_ACTIONS", 250))):
        user.act()
        assert not caplog.records, caplog.text

    app.window.presenting.stop()
    app.workspace.panes.end()
    app.document.choose_algorithm("kmeans")
    app.player.playback.pause()
    app.settle()
    user.check_frames()
    assert user.done["frames compared"]
    print(dict(user.done))
