import os

from neurodraft.core import files


def test_a_save_removes_what_a_killed_one_left(tmp_path):
    left, in_use, other = (
        tmp_path / name
        for name in (".a[1].csv.0123abcd.part", ".a[1].csv.4567cdef.part", ".a[1].csv.mine.part")
    )
    for path in (left, in_use, other):
        path.write_text("half")
        os.utime(path, (1e9, 1e9))
    with in_use.open("rb") as file:
        files._lock(file)
        files.write_bytes(tmp_path / "a[1].csv", b"whole")
    assert set(tmp_path.iterdir()) == {in_use, other, tmp_path / "a[1].csv"}
