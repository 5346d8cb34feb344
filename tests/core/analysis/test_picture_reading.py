"""Reading pictures: the answer, the pixels that drove it, edges laid out as pictures, and chosen rows."""

import numpy as np
import pytest

from neurodraft.core import evaluate
from neurodraft.core.analysis.pictures.reader import PictureReader
from neurodraft.core.analysis.pictures.saliency import saliency
from neurodraft.core.analysis.pictures.terms import edge_picture
from neurodraft.core.answers import reading
from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.engine.evaluation import trace
from neurodraft.core.formats.project_file import dumps, loads
from neurodraft.core.network import Scaling
from neurodraft.core.network.layers import layered
from neurodraft.core.network.pictures import PictureShape
from neurodraft.core.painting import with_drawing, without_points
from neurodraft.core.training.measures import measure_split
from neurodraft.core.training.row_choice import ConfusionCell, RowChoice


def reader_of(project):
    samples = project.samples()
    return PictureReader(project.network, samples, samples.reading(project.network))


@pytest.mark.parametrize("activation", ["tanh", "relu"])
def test_the_pixels_shares_add_up_to_the_growth_of_the_answers_lead(activation):
    project = project_for_data(generate("digits", 60), [6], activation)
    network, reader, row = project.network, reader_of(project), project.samples().inputs[3]
    answer, blank = reader.answer(evaluate(network, row)[0]), np.full(len(row), reader.style.paper)
    sums = trace(network, [blank, row]).sums[:, network.outputs]
    before, after = sums[:, answer.output] - np.delete(sums, answer.output, axis=1).mean(axis=1)
    shares = saliency(network, row, blank, answer, steps=2000)
    assert shares.sum() == pytest.approx(after - before, abs=2e-3) and not shares[row == blank].any()


@pytest.mark.parametrize(
    "kind, weights, text, signs",
    [
        ("sigmoid", [2, 0], "y = on  (88%)", [1, 0]),
        ("sigmoid", [1, -3], "y = off  (88%)", [-1, 1]),
        ("linear", [1, 0, 0, 3], "y2  (score 3)", [-1, 1]),
    ],
)
def test_an_answer_without_data_has_its_confidence(kind, weights, text, signs):
    network = layered([PictureShape(1, 1, 2), len(weights) // 2], "tanh", kind)
    network = network.with_parameters(weights, 0 * network.biases)
    answer = PictureReader(network, None, reading(network)).answer(evaluate(network, [1, 1])[0])
    assert answer.text == text
    assert np.sign(saliency(network, np.ones(2), np.zeros(2), answer)).tolist() == signs


@pytest.mark.parametrize("offset, scale, ink", [(0, 255, 255), (0.1307, 0.3081, 1), (127.5, 127.5, 255)])
def test_without_data_the_ink_follows_from_the_scaling(offset, scale, ink):
    network = layered([PictureShape(1, 2, 2), 1])
    network = network.with_nodes(
        n.but(scaling=Scaling(offset, scale)) if n.pixel else n for n in network.nodes
    )
    style = PictureReader(network, None, reading(network)).style
    assert (style.paper, style.ink) == (0, ink)


def test_a_drawing_for_one_row_of_values_is_their_graph():
    network = layered([PictureShape(1, 1, 4), 1])
    drawn = PictureReader(network, None, reading(network)).drawn([[(1, 0), (0, 1)]])
    assert drawn.tolist() == [0.125, 0.375, 0.625, 0.875]


def test_edges_take_the_places_of_their_pixels_and_many_others_fill_a_square():
    network = layered([PictureShape(2, 2, 3), 23, 1])
    edges = network.structure.incoming(12)
    picture = edge_picture(network, edges, network.sources[edges])
    sources = np.where(picture < 0, -1, network.sources[picture])
    assert sources.tolist() == [[0, 1, 2, -1, 6, 7, 8], [3, 4, 5, -1, 9, 10, 11]]
    edges = network.structure.incoming(network.outputs[0])
    assert edge_picture(network, edges, network.sources[edges]).ravel().tolist() == [*edges, -1, -1]
    assert edge_picture(network, edges[:5], network.sources[edges[:5]]) is None


def test_drawings_are_training_rows_through_saving_erasing_and_fresh_weights():
    project = project_for_data(generate("digits", 60), [4], test_share=0.2).with_settings(
        validation_share=0.3
    )
    reader, rule = reader_of(project), project.samples().reading(project.network)
    for number in range(20):
        pixels = reader.drawn([[(0, 0), (number, 10), (5, 20)]])
        project = with_drawing(project, pixels, rule, reader.targets[0].outputs, number % 10)
    project = loads(dumps(without_points(project, [0, 1]).with_fresh_weights(1)).decode())
    samples = project.samples()
    assert samples.training[-20:].all() and samples.test.any() and samples.validation.any()
    assert samples.targets[-20:].argmax(axis=1).tolist() == [*range(10)] * 2
    assert np.array_equal(samples.inputs[-1], pixels)


def test_each_cell_of_the_confusion_matrix_chooses_as_many_rows_as_it_counts():
    project = project_for_data(generate("digits", 150), [4], test_share=0.2)
    samples = project.samples()
    for name, part in measure_split(project.network, samples, "cross_entropy").items():
        for (true, predicted), count in np.ndenumerate(part.confusions[0].counts):
            choice = RowChoice(part=name, cell=ConfusionCell(0, true, predicted))
            assert choice.marks(samples, part.results).sum() == count
    right = evaluate(project.network, samples.inputs).argmax(axis=1) == samples.targets.argmax(axis=1)
    order = RowChoice().worst_first(samples, part.results)
    ranks = list(zip(right[order], samples.training[order], strict=True))
    assert len(ranks) == 150 and ranks == sorted(ranks)
