import pytest

from neurodraft.core import BadInput, Project
from neurodraft.core.formats.project_file import dumps, loads
from neurodraft.core.network import edits
from neurodraft.core.network.layers import layered
from neurodraft.core.network.pictures import PictureShape, check_picture, picture_shape


def test_the_inputs_are_read_row_by_row_also_after_a_save():
    network = layered([PictureShape(1, 2, 3), 1])
    again = loads(dumps(Project(network)).decode()).network
    assert again.structure.input_picture.tolist() == [[[0, 1, 2], [3, 4, 5]]]
    assert picture_shape(edits.change_nodes(again, again.inputs, pixel=None)) is None


def test_a_picture_with_a_hole_is_no_picture():
    network = layered([PictureShape(1, 2, 3), 1])
    assert picture_shape(edits.remove(network, [1], [])) is None


def test_a_picture_must_fit_the_inputs():
    with pytest.raises(BadInput, match="2×2 needs 4 inputs, but there are 6"):
        check_picture(PictureShape(1, 2, 2), 6)
