"""`playground [FILE]`: the window."""

import argparse

from playground.system import check_display


def act(options: argparse.Namespace) -> None:
    start, reading = None, None
    if options.file or options.plugins:  # a mistake in either is told before any window opens
        from playground.cli.tables import opening, reading_options

        start, reading = opening(options), reading_options(options)
    check_display()
    from playground.ui.app import launch  # Qt only once it is known to have a display

    launch(start, reading, [path.resolve() for path in options.plugins])
