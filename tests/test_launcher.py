import os

import pytest

import run
from playground import system


@pytest.fixture
def commands(tmp_path, monkeypatch):
    """What the launcher would run. None of it is run."""
    asked = []

    def succeeds(*command):
        asked.append(" ".join(map(str, command)))
        run.PYTHON.parent.mkdir(parents=True, exist_ok=True)
        run.PYTHON.touch()
        return True

    monkeypatch.setattr(run, "VENV", tmp_path / "venv")
    monkeypatch.setattr(run, "PYTHON", tmp_path / "venv/bin/python")
    monkeypatch.setattr(run, "succeeds", succeeds)
    return asked


def test_later_launches_install_nothing(commands):
    run.set_up("[video]")
    assert "venv --clear" in commands[0] and "pip install" in commands[1] and "compileall" in commands[2]
    run.set_up("[video]")
    assert len(commands) == 3
    for extras in ("[dev]", "[video]", "[dev]"):
        run.set_up(extras)
    assert len(commands) == 5 and commands[3].endswith("[dev]")


@pytest.fixture
def lacking_a_library(commands, monkeypatch):
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.setattr(system, "missing_libraries", lambda: [] if commands else ["libxcb-cursor.so.0"])
    monkeypatch.setattr(system.shutil, "which", lambda name: name == "apt-get")
    return lambda user: monkeypatch.setattr(os, "geteuid", lambda: user, raising=False)


def test_root_installs_a_missing_library_at_once(commands, lacking_a_library, capsys):
    lacking_a_library(0)
    run.install_system_libraries()
    assert commands[-1] == "apt-get install -y libxcb-cursor0" and "libxcb-cursor.so.0" in capsys.readouterr().err


def test_anyone_else_is_asked_first_or_given_the_line(commands, lacking_a_library, capsys, monkeypatch):
    lacking_a_library(1000)
    with pytest.raises(SystemExit):
        run.install_system_libraries()
    assert not commands and "sudo apt-get install -y libxcb-cursor0" in capsys.readouterr().err
    monkeypatch.setattr(run, "agrees", lambda question: True)
    run.install_system_libraries()
    assert commands[-1] == "sudo apt-get install -y libxcb-cursor0"
