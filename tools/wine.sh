#!/usr/bin/env bash
# Runs tests on a Windows Python under Wine. Arguments go to pytest, in place of the usual choice of tests.
# Needs micromamba, and Debian's wine, wine64 and fonts-dejavu-core. What it installs stays in $WINE_TESTS.
set -euo pipefail
cd "$(dirname "$0")/.."
folder=${WINE_TESTS:-$PWD/.venv-wine}

export WINEPREFIX=$folder/prefix WINEDEBUG=-all
export WINEDLLOVERRIDES="mscoree,mshtml,winedbg.exe=;ucrtbase=n,b" # numpy needs Microsoft's own C runtime

if ! cmp -s pyproject.toml "$folder/installed.toml"; then
    [ -d "$folder/python" ] || micromamba create -q -y -p "$folder/python" --platform win-64 -c conda-forge python=3.11
    python3 -m venv "$folder/uv"
    "$folder/uv/bin/pip" install -q uv
    # Later versions of Qt need ICU, which Wine 8 lacks.
    "$folder/uv/bin/uv" pip install -q --python "$folder/uv" --python-platform windows --python-version 3.11 \
        --target "$folder/python/Lib/site-packages" -r pyproject.toml --extra dev "PySide6-Essentials==6.8.*"
    wine winecfg -v win10
    cp pyproject.toml "$folder/installed.toml"
fi

# Wine drops a variable that starts with QT_, and takes this prefix off.
WINEQT_QPA_FONTDIR=$(winepath -w /usr/share/fonts/truetype/dejavu)
PYTHONPATH=$(winepath -w "$PWD")
export WINEQT_QPA_FONTDIR PYTHONPATH

if [ $# = 0 ]; then
    # python-calamine, which reads a workbook, does not load in Wine 8, and Wine 8 makes no symbolic links.
    set -- --deselect tests/ui/test_filing.py::test_a_workbooks_sheet_can_be_chosen \
        --deselect "tests/ui/test_saving.py::test_no_output_replaces_the_table[symbolic-link]" \
        tests/test_{launcher,platforms,cli,cli_run}.py tests/scenes tests/labs/test_marking.py \
        tests/ui/test_{smoke,platforms,mishaps,plugins,labs,filing,saving,autosave,importing}.py
fi
# Python cannot start under Wine with a file or a closed stream in place of a console, but takes pipes.
: | wine "$folder/python/python.exe" -m pytest -p no:cacheprovider "$@" 2>&1 | cat
