import numpy as np
import pytest

from neurodraft.core import BadInput, evaluate
from neurodraft.core.building import attach, project_for_data, with_refitted_scaling, with_test_share
from neurodraft.core.data.column import Column
from neurodraft.core.data.dataset import Dataset
from neurodraft.core.data.gaps import describe_gaps
from neurodraft.core.data.roles import choose
from neurodraft.core.data.tables import read_text
from neurodraft.core.network import edits

GAPS = "size,site,y\n1,north,0.5\n,south,1.5\n5,,2.5\n,,3.5\n9,south,\n3,north,4.5\n"


def fills(project):
    return project.network.structure.fills.tolist()


def test_a_row_is_skipped_only_without_its_target_or_without_every_input():
    project = project_for_data(read_text(GAPS))
    samples = project.samples()
    assert samples.rows.tolist() == [0, 1, 2, 5]
    assert samples.inputs == pytest.approx(np.array([[1, 1, 0], [3, 0, 1], [5, 2 / 3, 1 / 3], [3, 1, 0]]))
    assert describe_gaps(project.network, project.data, samples) == [
        "Filled 2 gaps: 1 in “size”, 1 in “site”.",
        "Skipped 2 rows with no target, or with no input.",
    ]
    assert evaluate(project.network, [[np.nan, 0, 1]]) == evaluate(project.network, [[3, 0, 1]])


def test_an_input_without_a_fill_cannot_use_a_row_with_a_gap():
    project = project_for_data(read_text(GAPS))
    project = project.with_network(edits.change_nodes(project.network, [0], fill=None))
    samples = project.samples()
    assert samples.rows.tolist() == [0, 2, 5]
    assert "2 rows cannot be used" in describe_gaps(project.network, project.data, samples)[1]


def test_fills_come_from_the_training_rows_and_follow_the_split_unless_edited():
    rng = np.random.default_rng(0)
    a, b = np.where(rng.random((2, 100)) < 0.2, np.nan, rng.normal(size=(2, 100)))
    data = Dataset((Column("a", a), Column("b", b), Column("y", rng.random(100), role="target")))

    def mean(project):
        samples = project.samples()
        return pytest.approx(np.nanmean(a[samples.rows[~samples.test]]))

    project = project_for_data(data, test_share=0.2)
    assert fills(project)[0] == mean(project)
    project = project.with_network(edits.change_nodes(project.network, [1], fill=7.0))
    halved = with_refitted_scaling(with_test_share(project, 0.5), project.samples())
    assert fills(halved) == [mean(halved), 7] != fills(project)


def test_an_unknown_category_is_a_gap_and_an_unknown_class_is_an_error():
    project = project_for_data(read_text("site,size,y\nnorth,1,a\nsouth,2,b\nnorth,3,a\nnorth,4,a\n"))
    later = attach(project, read_text("site,size,y\neast,1,a\nSOUTH,1,b\n"))
    assert later.samples().inputs.tolist() == [[0.75, 0.25, 1], [0, 1, 1]]
    assert "1 cell of “site” (“east”)" in describe_gaps(later.network, later.data)[1]
    with pytest.raises(BadInput, match=r"line 2.*“c”"):
        attach(project, read_text("site,size,y\nnorth,1,c\n"))


def test_rare_categories_share_one_input():
    sites = ["north"] * 30 + ["south"] * 30 + ["p", "q", "q"]
    data = Dataset((Column.of_text("site", sites), Column("y", np.arange(63.0), role="target")))
    project = project_for_data(data)
    assert project.network.names(project.network.inputs) == ["site=north", "site=south", "site=(rare)"]
    assert project.samples().inputs[-4:].tolist() == [[0, 1, 0], [0, 0, 1], [0, 0, 1], [0, 0, 1]]


@pytest.mark.parametrize("role", ["input", "target"])
def test_a_refusal_for_size_names_the_column(role):
    codes = Column.of_text("code", [f"c{n}" for n in range(21_000)], role)
    data = Dataset((Column("a", np.arange(21_000.0)), codes, Column("y", np.arange(21_000.0), role="target")))
    with pytest.raises(BadInput, match="“code” needs 21,000 nodes"):
        project_for_data(choose(data))
