"""Make a network of layers with biases, of a given size or to fit a data file."""

from argparse import ArgumentParser, Namespace

from ....core import BadInput, Project, save
from ....core.building import check_choices, project_for_data
from ....core.data.split import chosen_test_share
from ....core.features import with_features
from ....core.formulas.typed import Formula
from ....core.network.layer_specs import LayerSpec, parse_hidden
from ....core.network.layers import describe, layered
from ....core.network.pictures import check_picture
from ....core.text import counted
from ..data_options import add_data_options, read_data
from ..options import add_output, check_output, number
from ..project_data import note_gaps

_HIDDEN = (
    "the hidden layers, such as 8,8, or 0 for none; a layer may be conv:FILTERS:SIZE, pool:SIZE "
    "or mean:SIZE, and :STRIDE and :PADDING may follow"
)
_FOR_DATA = "test-share recurrent target ignore use task header decimal dates encoding sheet as encoder"
_FOR_A_SIZE = "inputs outputs output-activation"


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_output(parser, "NET")
    add("--hidden", metavar="SIZES", help=_HIDDEN)
    add("--activation", metavar="A", help="of the hidden neurons (default: tanh, or relu for pictures)")
    add("--seed", metavar="N", type=int, default=0, help="for the weights and the split (default: 0)")
    add("--feature", metavar="FORMULA", action="append", help="add a feature, such as x1^2; may repeat")
    add = parser.add_argument_group("of a given size").add_argument
    add("--inputs", metavar="N", type=int, help="how many inputs")
    add("--outputs", metavar="N", type=int, help="how many outputs")
    add("--output-activation", metavar="A", help="of the outputs (default: sigmoid)")
    add = parser.add_argument_group("to fit a data file").add_argument
    add("--data", metavar="FILE", help="a table, which is saved inside the network's file")
    text = "the share of rows to hold out (default: 0.2 from 50 rows up)"
    add("--test-share", metavar="F", type=number, help=text)
    text = "unroll a recurrent network over columns such as x(1), x(2) and x(3)"
    add("--recurrent", action="store_true", help=text)
    add_data_options(parser)


def run(args: Namespace) -> None:
    check_output(args)
    check_choices(args.activation or "tanh", args.seed, args.output_activation or "sigmoid")
    hidden = None if args.hidden is None else parse_hidden(args.hidden)
    project = _of_size(args, hidden) if args.data is None else _for_data(args, hidden)
    if args.feature:
        inputs = project.network.names(project.network.inputs)
        project = with_features(project, [Formula.parse(text, inputs) for text in args.feature])
        project = project.with_fresh_weights(args.seed)
    save(project, args.output)
    print(f"{args.output}: {describe(project.network)}")
    if project.data:
        samples = project.samples()
        note_gaps(project, samples)
        held_out = f", and {samples.test.sum():,} to test on" * bool(samples.test.any())
        print(f"{counted(int((~samples.test).sum()), 'row')} to train on{held_out}.")


def _first_given(args: Namespace, options: str) -> str | None:
    """Find the first of these options that was given. A number such as 0 counts as given."""
    for option in options.split():
        value = getattr(args, "types" if option == "as" else option.replace("-", "_"))
        if value not in (None, []) and value is not False:
            return f"--{option}"
    return None


def _of_size(args: Namespace, hidden: list[LayerSpec] | None) -> Project:
    if option := _first_given(args, _FOR_DATA):
        raise BadInput(f"{option} is about a data file, so it needs --data.")
    inputs = args.picture.size if args.picture and args.inputs is None else args.inputs
    if inputs is None or args.outputs is None:
        raise BadInput("Give both --inputs and --outputs, or give --data.")
    for option, count in (("--inputs", inputs), ("--outputs", args.outputs)):
        if count < 1:
            raise BadInput(f"{option} must be at least 1, not {count}.")
    if args.picture:
        check_picture(args.picture, inputs)
    sizes = [args.picture or inputs, *(hidden or []), args.outputs]
    activation = args.activation or ("relu" if args.picture else "tanh")
    return Project(layered(sizes, activation, args.output_activation or "sigmoid", args.seed))


def _for_data(args: Namespace, hidden: list[LayerSpec] | None) -> Project:
    if option := _first_given(args, _FOR_A_SIZE):
        raise BadInput(
            f"{option} does not go with --data, which decides the inputs and outputs. Leave one out."
        )
    data = read_data(args)
    share = chosen_test_share(data, args.test_share)
    return project_for_data(data, hidden, args.activation, args.seed, share, args.recurrent)
