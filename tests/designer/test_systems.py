"""What Windows, macOS and Linux each expect of a program. A Mac's events are made up, as Qt sends them."""

import io
import plistlib
import subprocess
import sys
from pathlib import Path

import pytest
from networks import xor
from PySide6.QtCore import QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import (
    QAction,
    QFileOpenEvent,
    QImage,
    QInputDevice,
    QNativeGestureEvent,
    QPointingDevice,
    QWheelEvent,
)
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from neurodraft.core import Project, save
from neurodraft.core.formats.project_file import dumps
from neurodraft.designer.files.commands import suggested
from neurodraft.designer.launchers import macos
from neurodraft.designer.widgets.fields import NumberField
from neurodraft.designer.window import Window

NONE = Qt.KeyboardModifier.NoModifier
windows_only = pytest.mark.skipif(sys.platform != "win32", reason="it needs Windows")


def press_with_cmd(letter):
    """Unlike other systems, a Mac sends the letter as the key's text."""
    key, cmd = Qt.Key(ord(letter.upper())), Qt.KeyboardModifier.ControlModifier
    QTest.sendKeyEvent(QTest.KeyAction.Click, QApplication.focusWidget(), key, letter, cmd)
    QApplication.processEvents()


@pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux")
def test_the_linux_entry_comes_and_goes(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    entry = tmp_path / "applications" / "neurodraft.desktop"
    cli("desktop")
    assert '" -P -m neurodraft.designer.cli %f' in entry.read_text()
    assert (tmp_path / "icons/hicolor/scalable/apps/neurodraft.svg").exists()
    cli("desktop", "--remove")
    assert not entry.exists()
    assert cli("--version").out.startswith("neurodraft 0.")


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a shell")
def test_the_mac_application_comes_and_goes(tmp_path, monkeypatch, qapp):
    monkeypatch.setenv("HOME", str(tmp_path))
    macos.add()
    contents = tmp_path / "Applications/Neurodraft.app/Contents"
    properties = plistlib.loads((contents / "Info.plist").read_bytes())
    script = contents / "MacOS" / properties["CFBundleExecutable"]
    assert subprocess.check_output([script, "--version"]).startswith(b"neurodraft 0.")
    assert QImage(contents / "Resources" / properties["CFBundleIconFile"]).width() == 512
    macos.remove()
    assert list((tmp_path / "Applications").iterdir()) == []


@windows_only
def test_the_start_menu_entry_comes_and_goes(tmp_path, monkeypatch, qapp):
    import winreg

    from PySide6.QtCore import QFileInfo

    from neurodraft.designer.launchers import windows

    shortcut, icon = tmp_path / "Neurodraft.lnk", tmp_path / "icon.ico"
    monkeypatch.setattr(windows, "_paths", lambda: (shortcut, icon))
    monkeypatch.setattr(windows, "_CLASSES", "Software\\Neurodraft test\\")
    windows.add()
    assert Path(QFileInfo(shortcut).symLinkTarget()).name == "pythonw.exe" and QImage(icon).width() == 256
    key = winreg.HKEY_CURRENT_USER, "Software\\Neurodraft test"
    command = winreg.QueryValue(key[0], key[1] + r"\Neurodraft.Project\shell\open\command")
    assert command.endswith('pythonw.exe" -P -m neurodraft.designer.cli "%1"')
    windows.remove()
    winreg.DeleteKey(*key)  # this fails unless it is empty
    assert list(tmp_path.iterdir()) == []


@windows_only
def test_a_file_that_is_open_elsewhere_is_named_so(cli, tmp_path):
    (tmp_path / "rows.csv").write_text("kept")
    with (tmp_path / "rows.csv").open():
        assert "such as Excel" in cli("generate", "circle", "-o", "rows.csv", status=2).err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["kept"]


def test_grade_expands_wildcards_itself(cli, tmp_path):
    (tmp_path / "xor.csv").write_text("x1,x2,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n")
    (tmp_path / "class [a]").mkdir()
    for name in ("bo", "al"):
        save(Project(xor()), tmp_path / "class [a]" / f"{name}.ndraft")
    rows = cli("grade", "xor.csv", "class [a]/*.ndraft").out.splitlines()[1:]
    assert [row[10:].split(",")[:2] for row in rows] == [["al.ndraft", "yes"], ["bo.ndraft", "yes"]]
    assert "No file matches" in cli("grade", "xor.csv", "*.ndraft", status=2).err


def test_a_closed_pipe_is_no_error(cli, tmp_path):
    cli("new", "--inputs", 14, "--outputs", 1, "-o", "net.ndraft")
    command = [sys.executable, "-m", "neurodraft.designer.cli", "table", "net.ndraft"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as table:
        assert table.stdout.readline().startswith(b"x1,")
        table.stdout.close()
        assert (table.stderr.read(), table.wait()) == (b"", 0)


@pytest.mark.parametrize(
    "title, name",
    [
        ("a<b: x|y?", "a b x y"),
        ('"1/2" \\ *', "1 2"),
        ("con", "_con"),
        ("Aux.1", "_Aux.1"),
        ("...", "Untitled"),
        ("cone", "cone"),
    ],
)
def test_a_suggested_name_suits_windows(ui, title, name):
    ui.session.document.open(Project(xor()), None, title)
    assert suggested(ui.window.context, ".svg").name == f"{name}.svg"


def test_cmd_z_in_a_number_field_undoes_the_edit(ui):
    before = ui.network.weights.copy()
    field = next(
        f for f in ui.page("inspector").findChildren(NumberField) if f.isVisible() and f.value == -1.5
    )
    ui.click(widget=field)
    ui.press("Ctrl+A")
    ui.type("7\n")
    assert 7 in ui.network.weights
    press_with_cmd("z")
    ui.settle()
    assert ui.network.weights.tolist() == before.tolist() and field.text() == "−1.5"


def test_cmd_and_a_digit_is_not_typing(ui):
    ui.click(ui.label("x1", "AND"))
    ui.window.canvas.pan(200, 0)
    moved = ui.window.canvas.camera
    press_with_cmd("0")
    assert ui.window.canvas.camera != moved and not ui.session.document.modified


def test_no_command_needs_a_key_that_a_mac_keeps(ui):
    taken = {"F10", "F11", "Ctrl+H", "Ctrl+M", "Ctrl+Space", "Ctrl+Tab"}
    keys = [[key.toString() for key in action.shortcuts()] for action in ui.session.commands.values()]
    assert [each for each in keys if each and each[0] in taken] == []
    every = [key for each in keys for key in each]
    assert len(every) == len(set(every))
    moved = [
        name for name, action in ui.session.commands.items() if action.menuRole() != QAction.MenuRole.NoRole
    ]
    assert moved == ["quit", "about"]


def test_quit_closes_every_window_and_close_only_one(ui):
    ui.command("new_window")
    ui.command("new_window")
    Window.all[-1].session.commands["close"].trigger()
    assert len(Window.all) == 2
    ui.press("Ctrl+Q")
    assert Window.all == []


def test_a_file_from_finder_opens(ui, tmp_path, qtbot):
    save(Project(xor(), notes="From Finder"), path := tmp_path / "sent.ndraft")
    QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(QUrl.fromLocalFile(path)))
    qtbot.waitUntil(lambda: ui.session.project.notes == "From Finder")


def test_a_trackpad_pans_and_pinches(ui):
    canvas, at = ui.window.canvas, QPointF(200, 200)
    kinds = (
        QInputDevice.DeviceType.TouchPad,
        QPointingDevice.PointerType.Finger,
        QInputDevice.Capability.Scroll,
    )
    pad = QPointingDevice("pad", 7, *kinds, 2, 1)
    before, phase = canvas.camera, Qt.ScrollPhase.ScrollUpdate
    source = Qt.MouseEventSource.MouseEventSynthesizedBySystem
    scroll = QWheelEvent(
        at, at, QPoint(30, -20), QPoint(60, -40), Qt.MouseButton.NoButton, NONE, phase, False, source, pad
    )
    QApplication.sendEvent(canvas, scroll)
    assert (canvas.camera.x, canvas.camera.y, canvas.camera.zoom) == (
        before.x + 30,
        before.y - 20,
        before.zoom,
    )
    pinch = QNativeGestureEvent(Qt.NativeGestureType.ZoomNativeGesture, pad, 2, at, at, at, -0.25, QPointF())
    QApplication.sendEvent(canvas, pinch)
    assert canvas.camera.zoom == pytest.approx(0.75 * before.zoom)


def test_a_project_on_standard_input_opens_with_no_file(launch, monkeypatch):
    content = dumps(Project(xor(), notes="From a notebook"))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    document = launch("-").session.document
    assert (document.project.notes, document.path) == ("From a notebook", None)
