"""Whatever happens during a save or an export, the result is the old file or the new one, whole."""

import os
import random
import signal
import subprocess
import sys
import time

import pytest
from networks import xor

from neurodraft.core import BadInput, Project, load, save
from neurodraft.core.formats.convert import EXPORTS, export
from neurodraft.core.formats.project_file import dumps
from neurodraft.core.formats.recovery import Copy

not_on_windows = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX processes or permissions")
PROJECT = Project(xor()).with_targets([0, 1, 1, 0])
SAVER = """
import os, sys
from neurodraft.core import Project, save
from neurodraft.core.network.layers import layered
projects = [Project(layered([40, 40], seed=seed)) for seed in (0, 1)]
for line in sys.stdin:
    if child := os.fork():
        print(child, flush=True)
        os.waitpid(child, 0)
        print("gone", flush=True)
    else:
        for number in range(10_000):
            save(projects[number % 2], sys.argv[1])
        os._exit(0)
"""


@pytest.fixture(params=EXPORTS)
def write(request):
    return lambda path: export(PROJECT, path, EXPORTS[request.param])


@not_on_windows
def test_a_kill_at_any_moment(tmp_path):
    """NEURODRAFT_KILLS sets how many."""
    path, rng, seen = tmp_path / "n.ndraft", random.Random(0), set()
    save(PROJECT, path)
    command = [sys.executable, "-W", "ignore", "-c", SAVER, path]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
    ) as saver:
        for _ in range(int(os.environ.get("NEURODRAFT_KILLS", "25"))):
            saver.stdin.write("\n")
            child = int(saver.stdout.readline())
            time.sleep(rng.uniform(0, 0.05))
            os.kill(child, signal.SIGKILL)
            saver.stdout.readline()
            seen.add(dumps(load(path)))
    assert 1 <= len(seen) <= 3


def test_a_full_disk(tmp_path, write):
    resource = pytest.importorskip("resource")
    write(tmp_path / "warm")  # so that no import is written under the limit
    (tmp_path / "warm").write_text("old")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, before[1]))
    try:
        with pytest.raises(BadInput, match="Cannot write"):
            write(tmp_path / "warm")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_read_only_file(tmp_path, write):
    path = tmp_path / "n"
    path.write_text("old")
    path.chmod(0o444)
    with pytest.raises(BadInput, match="read-only"):
        write(path)
    assert path.read_text() == "old"


@not_on_windows
def test_a_read_only_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path, user = tmp_path / "n", os.geteuid()
    path.write_text("old")
    path.chmod(0o666)
    tmp_path.chmod(0o555)
    os.seteuid(user or 65534)  # no folder is read-only to root
    try:
        with pytest.raises(BadInput, match="Permission denied"):
            save(PROJECT, "n")
    finally:
        os.seteuid(user)
        tmp_path.chmod(0o755)
    assert path.read_text() == "old"


def test_a_folder_that_has_vanished(tmp_path, write):
    with pytest.raises(BadInput, match=r"gone.*(No such file|find the path|not found)"):
        write(tmp_path / "gone" / "n")


@not_on_windows
def test_a_link_stays_a_link_and_permissions_stay(tmp_path, write):
    real, link = tmp_path / "Größe 网络 🙂", tmp_path / "link"
    real.write_text("old")
    real.chmod(0o640)
    link.symlink_to(real)
    write(link)
    assert link.is_symlink()
    assert real.stat().st_size > 100
    assert real.stat().st_mode & 0o777 == 0o640


def test_a_recovery_copy_writes_unchanged_data_once(tmp_path):
    copy = Copy(tmp_path / "a.recovery")
    copy.write(PROJECT, "XOR", None, None)
    first = list(tmp_path.glob("*.data"))
    copy.write(PROJECT.but(notes="later"), "XOR", None, None)
    assert list(tmp_path.glob("*.data")) == first
    changed = PROJECT.with_targets([1, 1, 1, 0])
    copy.write(changed, "XOR", None, None)
    assert len(list(tmp_path.iterdir())) == 2
    assert dumps(Copy(copy.path).read()) == dumps(changed)
    copy.remove()
    assert list(tmp_path.iterdir()) == []
