"""A Mac's application: a folder with a script, an icon and a list of properties."""

import os
import platform
import plistlib
import shlex
import sys
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from . import START
from .files import icon_as, remove_all, write_all

_FILE_TYPE = "neurodraft.project"


def _paths() -> tuple[Path, Path, Path]:
    contents = Path.home() / "Applications" / "Neurodraft.app" / "Contents"
    return contents / "Info.plist", contents / "MacOS/Neurodraft", contents / "Resources/neurodraft.icns"


def add() -> list[Path]:
    properties_file, script, icon = _paths()
    file_type = {
        "UTTypeIdentifier": _FILE_TYPE,
        "UTTypeDescription": "Neurodraft project",
        "UTTypeConformsTo": ["public.data"],
        "UTTypeTagSpecification": {"public.filename-extension": ["ndraft"]},
    }
    properties = {
        "CFBundleName": "Neurodraft",
        "CFBundleIdentifier": "neurodraft.designer",
        "CFBundlePackageType": "APPL",
        "CFBundleShortVersionString": version("neurodraft"),
        "CFBundleExecutable": script.name,
        "CFBundleIconFile": icon.name,
        "CFBundleDocumentTypes": [{"LSItemContentTypes": [_FILE_TYPE], "CFBundleTypeRole": "Editor"}],
        "UTExportedTypeDeclarations": [file_type],
        "NSHighResolutionCapable": True,
        # A script has no processor type of its own, so the Mac might start it as an Intel program.
        "LSArchitecturePriority": [platform.machine()],
    }
    # Finder starts it in the root folder, where nothing can be saved.
    command = f'#!/bin/sh\ncd "$HOME"\nexec {shlex.join([sys.executable, *START])} "$@"\n'
    contents = plistlib.dumps(properties), os.fsencode(command), icon_as("icns", 512)
    written = write_all(dict(zip((properties_file, script, icon), contents, strict=True)))
    script.chmod(0o755)
    return written


def remove() -> list[Path]:
    removed = properties_file, script, icon = remove_all(*_paths())
    for folder in (script.parent, icon.parent, *properties_file.parents[:2]):
        with suppress(OSError):  # whatever else someone has put there stays
            folder.rmdir()
    return removed
