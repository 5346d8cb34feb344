"""A Start menu entry, and the registry keys that give `.ndraft` files to it. Both are for this user alone."""

import ctypes
import subprocess
import sys
import uuid
import winreg
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QStandardPaths

from . import START
from .files import icon_as, remove_all, write_all

assert sys.platform == "win32"  # for the type checker

_Place = QStandardPaths.StandardLocation
_CLASSES, _FILE_TYPE = "Software\\Classes\\", "Neurodraft.Project"
_SHELL_LINK, _I_SHELL_LINK, _I_PERSIST_FILE = (
    uuid.UUID(f"{start}-0000-0000-c000-000000000046").bytes_le
    for start in ("00021401", "000214f9", "0000010b")
)
# Each method's place in its interface, from the Windows headers.
_QUERY, _SAVE, _SET_FOLDER, _SET_ARGUMENTS, _SET_ICON, _SET_PATH = 0, 6, 9, 11, 17, 20


def _paths() -> tuple[Path, Path]:
    """Return where the shortcut and the icon go."""
    programs, data = map(
        QStandardPaths.writableLocation, (_Place.ApplicationsLocation, _Place.GenericDataLocation)
    )
    return Path(programs, "Neurodraft.lnk"), Path(data, "neurodraft", "neurodraft.ico")


def _keys(command: str = "", icon: str = "") -> dict[str, str]:
    return {
        ".ndraft": _FILE_TYPE,
        _FILE_TYPE: "Neurodraft project",
        rf"{_FILE_TYPE}\DefaultIcon": icon,
        rf"{_FILE_TYPE}\shell": "open",
        rf"{_FILE_TYPE}\shell\open": "Open",
        rf"{_FILE_TYPE}\shell\open\command": command,
    }


def _call(interface: ctypes.c_void_p, place: int, *arguments: object) -> None:
    """Call a method of a COM object. A failure raises `OSError`."""
    ctypes.WINFUNCTYPE(ctypes.HRESULT, *[ctypes.c_void_p] * len(arguments))(place, "method")(
        interface, *arguments
    )


def _write_shortcut(path: Path, program: Path, arguments: str, icon: Path) -> None:
    """Write a shortcut through the shell. Qt's own cannot have arguments or an icon."""
    link, file = ctypes.c_void_p(), ctypes.c_void_p()
    ctypes.oledll.ole32.CoInitialize(None)
    ctypes.oledll.ole32.CoCreateInstance(_SHELL_LINK, None, 1, _I_SHELL_LINK, ctypes.byref(link))
    _call(link, _SET_PATH, str(program))
    _call(link, _SET_ARGUMENTS, arguments)
    _call(link, _SET_FOLDER, str(Path(QStandardPaths.writableLocation(_Place.DocumentsLocation))))
    _call(link, _SET_ICON, str(icon), 0)
    _call(link, _QUERY, _I_PERSIST_FILE, ctypes.byref(file))
    _call(file, _SAVE, str(path), True)


def _tell_explorer() -> None:
    ctypes.windll.shell32.SHChangeNotify(0x08000000, 0, None, None)  # the file types have changed


def add() -> list[Path]:
    shortcut, icon = _paths()
    program = Path(sys.executable).with_name("pythonw.exe")  # it opens no console
    arguments = subprocess.list2cmdline(START)
    write_all({icon: icon_as("ico", 256)})
    _write_shortcut(shortcut, program, arguments, icon)
    for key, value in _keys(f'"{program}" {arguments} "%1"', str(icon)).items():
        winreg.SetValue(winreg.HKEY_CURRENT_USER, _CLASSES + key, winreg.REG_SZ, value)
    _tell_explorer()
    return [shortcut, icon]


def remove() -> list[Path]:
    for key in reversed(_keys()):
        with suppress(OSError):
            winreg.DeleteKey(winreg.HKEY_CURRENT_USER, _CLASSES + key)
    _tell_explorer()
    return remove_all(*_paths())
