"""Reading a file within the size limit, and writing one so that a failure leaves the old one whole."""

import codecs
import errno
import glob
import gzip
import io
import os
import re
import stat
import sys
import time
import zlib
from collections.abc import Generator, Iterable
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from . import limits
from .errors import BadInput
from .foreign_models import refuse_foreign_model

FilePath = str | os.PathLike[str]
Stamp = tuple[int, int]

_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)\d) *(?=\.|$)", re.IGNORECASE)


def file_stem(text: str) -> str:
    """Turn a title into the start of a file's name that every system accepts. Windows is the strictest."""
    stem = " ".join(_FORBIDDEN.sub(" ", text).split())[:100].strip(". ") or "Untitled"
    return f"_{stem}" if _DEVICE.match(stem) else stem


def expand_wildcards(name: str) -> list[str]:
    """List the files that a name with `*` or `?` stands for. A Windows shell leaves that to the program."""
    if not {"*", "?"} & set(name) or os.path.lexists(name):
        return [name]
    if not (found := sorted(glob.glob(name.replace("[", "[[]")))):  # noqa: PTH207
        raise BadInput(f"No file matches “{name}”.")
    return found


def stamp_of(path: FilePath) -> Stamp | None:
    """Return a file's time and size, which change when it is written, or None when there is no file."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


@contextmanager
def about(path: FilePath, failing_to: str = "open") -> Generator[None]:
    """Turn a failure inside into `BadInput` that names the file."""
    try:
        yield
    except OSError as error:
        raise BadInput(f"Cannot {failing_to} “{path}”: {_cause(error, path)}.") from None
    except BadInput as error:
        error.args = (f"Cannot {failing_to} “{path}”. {error}",)
        raise


def _cause(error: OSError, path: FilePath) -> str:
    # Windows says no more than "Access is denied" about a file that is open elsewhere.
    if sys.platform == "win32" and isinstance(error, PermissionError) and os.access(path, os.W_OK):
        if Path(path).is_dir():
            return "it is a folder"
        return "another program, such as Excel, seems to have it open. Close it there, and try again"
    return str(error.strerror or error)


def read_bytes(path: FilePath) -> bytes:
    """Read a whole file, up to the size limit. Call it within `about`."""
    with Path(path).open("rb") as file:
        refuse_foreign_model(Path(path))
        status = os.fstat(file.fileno())
        limits.FILE_BYTES.check(status.st_size)
        data = file.read() if stat.S_ISREG(status.st_mode) else file.read(limits.FILE_BYTES.most + 1)
    limits.FILE_BYTES.check(len(data))
    return data


def unpacked_bytes(data: bytes) -> bytes:
    """Undo gzip's compression, up to the size limit. Return any other data as it is."""
    if not data.startswith(b"\x1f\x8b"):
        return data
    most = limits.UNPACKED_BYTES.most
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(most + 1)
    except (EOFError, OSError, zlib.error):
        raise BadInput("It is compressed with gzip, but it is damaged or cut short.") from None
    if len(data) > most:
        raise BadInput(f"Unpacked, it has more than {most:,} bytes, which is the limit.")
    return data


def check_writable(path: FilePath) -> None:
    """Raise `BadInput` where `write_bytes` is sure to fail, so that a long job need not come first."""
    with about(path, "write"):
        target = Path(os.path.realpath(path))
        if target.is_dir():
            raise OSError(errno.EISDIR, "it is a folder")
        if Path(path).exists() and not Path(path).is_file():
            return
        if target.exists() and not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
            raise OSError(errno.EACCES, "the file is read-only")
        if not stat.S_ISDIR(target.parent.stat().st_mode):
            raise OSError(errno.ENOTDIR, os.strerror(errno.ENOTDIR))
        if not os.access(target.parent, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))


def write_bytes(path: FilePath, data: bytes) -> None:
    """Write beside the target, sync, and rename. Permissions and symbolic links are kept."""
    check_writable(path)
    with about(path, "write"):
        limits.FILE_BYTES.check(len(data))
        old = Path(path).stat() if Path(path).exists() else None
        if old and not stat.S_ISREG(old.st_mode):
            Path(path).write_bytes(data)  # a device or a pipe must not be replaced
            return
        target = Path(os.path.realpath(path))
        _remove_abandoned_drafts(target)
        draft = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.part")
        try:
            with draft.open("xb") as file:
                with suppress(OSError):  # some network drives have no locks
                    _lock(file)
                if old:
                    draft.chmod(stat.S_IMODE(old.st_mode))
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()
        _sync_folder(target.parent)


def _lock(file: BinaryIO) -> None:
    """Mark a file as in use until it is closed, or raise `OSError`. On Windows, opening it has done that."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _remove_abandoned_drafts(target: Path) -> None:
    """Remove what earlier writes of `target` left behind when they were killed."""
    for draft in target.parent.glob(f".{glob.escape(target.name[:40])}.{'[0-9a-f]' * 8}.part"):
        with suppress(OSError):
            # A write that is under way holds no lock just as it begins, and just as it ends.
            if time.time() - draft.stat().st_mtime > 1:
                with draft.open("rb") as file:
                    _lock(file)
                draft.unlink()


def write_csv(path: FilePath, parts: Iterable[str]) -> None:
    """Write CSV text as UTF-8, in a form that spreadsheets read rightly."""
    encoded = [part.encode() for part in parts]
    # Without the mark, Excel takes UTF-8 for Windows-1252.
    mark = b"" if all(part.isascii() for part in encoded) else codecs.BOM_UTF8
    write_bytes(path, b"".join([mark, *encoded]))


def _sync_folder(folder: Path) -> None:
    """Make the rename outlast a power cut, on the systems that can."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
