import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if sys.platform == "win32":  # off the screen, Qt finds no font there
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Run a command in a scratch folder and check its status. Returns its `.out` and `.err`."""
    from neurodraft.designer.cli.main import main

    monkeypatch.chdir(tmp_path)

    def run(*words, status=0):
        try:
            got = main([str(word) for word in words])
        except SystemExit as stop:
            got = stop.code
        printed = capsys.readouterr()
        assert got == status, printed.err
        return printed

    return run


@pytest.fixture
def cli_process(tmp_path):
    """Run the command as a process of its own, in a scratch folder."""

    def run(*words, **options):
        command = [sys.executable, "-m", "neurodraft.designer.cli", *map(str, words)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", **options)

    return run
