"""Where the settings, autosaves and log are kept. PLAYGROUND_HOME moves them all, as onto a memory stick."""

import os
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, QStandardPaths


def data_folder() -> Path:
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get("PLAYGROUND_HOME") or Path(usual) / "ml-playground")


def open_settings(parent: QObject) -> QSettings:
    return QSettings(str(data_folder() / "settings.ini"), QSettings.Format.IniFormat, parent)
