"""The commands and the Python that the docs show do run, and their links lead somewhere."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from networks import xor

from neurodraft.core import Project, evaluate, manual, save
from neurodraft.core.formats.project_file import loads

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
EARLIER = ROOT / "tests" / "earlier_examples.md"


def blocks(page, *kinds):
    found = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)
    return [(kind, text) for kind, text in found if kind in kinds]


@pytest.fixture
def files(tmp_path):
    save(Project(xor()).with_targets([0, 1, 1, 0]), tmp_path / "xor.ndraft")
    (tmp_path / "xor.csv").write_text("x1,x2,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n")
    sizes = np.random.default_rng(0).normal(size=(90, 2)) * 0.3 + np.arange(90)[:, None] % 3 * 2 + 3
    rows = [f"{a:.2f},{b:.2f},{('aster', 'daisy', 'poppy')[n % 3]}" for n, (a, b) in enumerate(sizes)]
    (tmp_path / "flowers.csv").write_text("\n".join(["length,width,species", *rows]))


@pytest.mark.parametrize(
    "page", [page for page in [*PAGES, EARLIER] if blocks(page, "sh", "python")], ids=lambda page: page.stem
)
def test_examples_run(page, files, cli, cli_process):
    names = {}
    for kind, text in blocks(page, "sh", "python"):
        if kind == "python":
            exec(text, names)
            continue
        for line in text.splitlines():
            program, *words = shlex.split(line, comments=True)
            assert program == "neurodraft"
            if words[0] == "render":  # it starts Qt in its own way
                assert cli_process(*words).returncode == 0
            else:
                cli(*words)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in map(manual.anchor, headings)


def test_the_contents_list_every_page():
    assert {ROOT / "docs" / page for page in manual.page_titles()} == set(PAGES[2:])


def test_every_picture_is_shown():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    assert {path.name for path in (ROOT / "docs" / "images").iterdir()} == set(
        re.findall(r"images/([^)]*)", text)
    )


def test_the_formats_example_is_a_network():
    ((_, text),) = blocks(ROOT / "docs" / "reference" / "file-format.md", "json")
    assert evaluate(loads(text).network, [[0], [1]]).tolist() == [[1], [0]]
