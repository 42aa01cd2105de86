#!/usr/bin/env python3
"""Sets up `.venv` if need be, then starts the playground with these arguments, or with `test` runs the tests."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def succeeds(*command: object) -> bool:
    """Output goes to standard error, which leaves standard output to the playground's JSON."""
    return subprocess.call([str(part) for part in command], stdout=sys.stderr) == 0


def set_up(extras: str) -> None:
    """The stamp lets later launches skip pip, until the dependencies, the checkout's place or Python change."""
    recipe = (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    wanted, stamp = hashlib.sha256(recipe).hexdigest(), VENV / "installed"
    installed = stamp.read_text() if stamp.exists() and PYTHON.exists() else ""
    if installed in (wanted + extras, wanted + "[dev]"):
        return
    say("Setting up .venv. This happens once, and takes a minute or two.")
    if not installed and not succeeds(sys.executable, "-m", "venv", "--clear", VENV):
        sys.exit("Could not create .venv. On Debian or Ubuntu, first run: sudo apt-get install python3-venv")
    if not succeeds(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", f"{ROOT}{extras}"):
        sys.exit("Could not install the dependencies; pip's reason is above. The first launch needs a network.")
    succeeds(PYTHON, "-m", "compileall", "-q", ROOT / "playground")  # pip leaves that out of an editable install
    stamp.write_text(wanted + extras)


def install_system_libraries() -> None:
    from playground import system

    missing = system.missing_libraries()
    command = system.install_command(missing) if missing else []
    if command:
        say(f"Qt needs system libraries that are missing: {', '.join(missing)}.")
        as_root = [] if os.geteuid() == 0 else ["sudo"]
        if not as_root or agrees(f"Run `sudo {' '.join(command)}`?"):
            try:
                if command[0] == "apt-get":
                    succeeds(*as_root, "apt-get", "update", "-qq")
                succeeds(*as_root, *command)
            except OSError as error:
                say(f"Could not run {error.filename}: {error.strerror}.")
        missing = system.missing_libraries()
    if missing:
        say(system.advice(missing))
        if not os.environ.get("WAYLAND_DISPLAY"):  # Wayland can do without the X libraries
            sys.exit(2)


def agrees(question: str) -> bool:
    if not sys.stdin.isatty():
        return False
    say(f"{question} [Y/n]")
    return sys.stdin.readline().lower() in ("\n", "y\n", "yes\n")


def main(arguments: list) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (an older Python must get this far)
        sys.exit(f"ML Playground needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    first = arguments[0] if arguments else ""
    has_display = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))
    if first in ("test", "export") or (
        has_display and first not in ("list", "describe", "run", "-h", "--help", "--version")
    ):
        install_system_libraries()
    set_up("[dev]" if first == "test" else "[video]")
    command = [str(PYTHON), "-m", "playground", *arguments]
    if first == "test":
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", "-n", "auto", "--maxprocesses=4", "--dist=worksteal", *arguments[1:]]
    if os.name != "nt":  # Windows has no real exec
        os.execv(PYTHON, command)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
