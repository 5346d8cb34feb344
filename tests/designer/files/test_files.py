"""Work is never lost: not to a bad file, a failed save, another program, an error or a kill."""

import os
import subprocess
import sys

import pytest
from networks import xor

from neurodraft.core import Project, load, save
from neurodraft.designer.crashes import Reporter
from neurodraft.designer.files.safety import offer_recovery

CRASH = """
import os
from PySide6.QtCore import QTimer
from neurodraft.core.network import edits
from neurodraft.designer import app
application = app.application()
window = app.open_window(None)
window.session.document.edit_network("Rename", lambda network: edits.rename(network, 0, "unsaved"))
def kill_once_kept():
    if list((window.session.preferences.folder / "recovery").glob("*.recovery")):
        os.kill(os.getpid(), 9)
timer = QTimer(interval=20)
timer.timeout.connect(kill_once_kept)
timer.start()
application.exec()
"""


def edit(ui, text="9"):
    ui.session.selection.set([], [0])
    ui.canvas.setFocus()
    ui.type(text + "\n")


@pytest.fixture
def path(tmp_path):
    save(Project(xor()), tmp_path / "work.ndraft")
    return tmp_path / "work.ndraft"


def test_a_dropped_file_opens_and_becomes_recent(ui, path):
    ui.drop(path)
    assert ui.document.path == path
    assert ui.session.preferences.get("recent", list[str], []) == [str(path)]


def test_a_damaged_file_leaves_the_work_as_it_was(ui, path):
    edit(ui)
    before = ui.session.project
    path.write_text(path.read_text("utf-8")[:200])
    ui.drop(path)
    assert "work.ndraft" in ui.notice
    assert "line" in ui.notice
    assert ui.session.project is before


@pytest.mark.parametrize("keys", ["Ctrl+N", "Ctrl+Q"])
def test_unsaved_work_is_asked_about(launch, path, keys):
    ui = launch(path)
    edit(ui)
    ui.answer("Cancel")
    ui.press(keys)
    assert ui.window.isVisible()
    assert ui.network.weights[0] == 9
    ui.answer("Save")
    ui.press(keys)
    assert load(path).network.weights[0] == 9


def test_save_takes_what_is_still_being_typed(launch, path):
    ui = launch(path)
    ui.session.selection.set([], [0])
    ui.type("42")
    ui.press("Ctrl+S")
    assert load(path).network.weights[0] == 42


def test_a_failed_save_keeps_the_window_open(launch, path):
    ui = launch(path)
    edit(ui)
    path.chmod(0o444)
    ui.answer("Save")
    ui.press("Ctrl+Q")
    assert "read-only" in ui.notice
    assert ui.window.isVisible()
    assert ui.document.modified


def test_a_file_changed_on_disk_is_offered_and_never_overwritten_unasked(launch, path, qtbot):
    ui = launch(path)
    edit(ui)
    save(Project(xor(), notes="theirs"), path)
    qtbot.waitUntil(lambda: "changed by something else" in ui.notice)
    ui.answer("Cancel")
    ui.press("Ctrl+S")
    assert load(path).notes == "theirs"
    ui.answer("Drop them")
    ui.push("Reload")
    ui.settle()
    assert ui.session.project.notes == "theirs"


def test_work_whose_file_has_gone_counts_as_unsaved(launch, path, qtbot):
    ui = launch(path)
    path.unlink()
    qtbot.waitUntil(lambda: ui.document.modified)


def test_untitled_work_outlives_a_kill(launch, tmp_path):
    killed = subprocess.run([sys.executable, "-c", CRASH], timeout=60, capture_output=True)
    assert killed.returncode == (9 if sys.platform == "win32" else -9)
    first, second = launch(), launch()
    assert "Unsaved work" in first.notice
    assert "Unsaved work" not in second.notice
    second.window.close()
    first.window.close()
    ui = launch()
    ui.push("Recover")
    ui.settle()
    assert ui.network.nodes[0].name == "unsaved"
    assert ui.session.live.samples.targets[:, 0].tolist() == [0, 1, 1, 0]
    assert ui.document.modified
    assert len(list((tmp_path / "home" / "recovery").glob("*.recovery"))) == 1


def test_the_warning_that_no_copy_can_be_kept_outlasts_the_next_edit(ui, tmp_path):
    (tmp_path / "home").mkdir(exist_ok=True)
    (tmp_path / "home" / "recovery").write_text("a file in the folder's way")
    edit(ui)
    for _ in range(2):
        assert not ui.session.recovery.write_now()
    edit(ui, "8")
    assert "No recovery copy" in ui.notice


def test_a_living_windows_copy_is_left_alone(launch, tmp_path):
    ui = launch()
    edit(ui)
    assert ui.session.recovery.write_now()
    (copy,) = (tmp_path / "home" / "recovery").glob("*.recovery")
    os.utime(copy.with_suffix(".lock"), (0, 0))
    other = launch()
    offer_recovery(other.context)
    assert "Unsaved" not in other.notice
    other.window.close()
    assert copy.exists()
    ui.press("Ctrl+Z")
    assert list(copy.parent.iterdir()) == []


@pytest.mark.parametrize(
    "junk",
    [b"", b"\xff\x00{", b"[" * 50_000, b'{"theme": 3, "splitters": {"left": [0, -1]}, "last": "\\u0000"}'],
    ids=len,
)
def test_damaged_copies_and_preferences_never_stop_a_start(launch, tmp_path, junk):
    (tmp_path / "home" / "recovery").mkdir(parents=True)
    for name in ("preferences.json", "recovery/a.recovery"):
        (tmp_path / "home" / name).write_bytes(junk)
    ui = launch()
    assert "damaged" in ui.notice
    assert len(ui.network.nodes) == 7


def test_an_unexpected_error_keeps_the_work_and_the_window(ui, tmp_path):
    edit(ui)
    reporter = Reporter(tmp_path / "home", ui.window)
    ui.hold(ui.body("OR"), (500, 400))
    try:
        raise KeyError("surprise")
    except KeyError:
        reporter.report(*sys.exc_info())
    ui.settle()
    ui.release((500, 400))
    assert "a recovery copy of it is kept" in ui.notice
    assert "surprise" in reporter.log.read_text("utf-8")
    assert list((tmp_path / "home" / "recovery").glob("*.recovery"))
    edit(ui, "8")
    assert ui.network.weights[0] == 8
