from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neurodraft.core import BadInput
from neurodraft.core.analysis.logic.boolean_formula import parse_boolean_formula
from neurodraft.core.formulas.tokens import FormulaError


@pytest.mark.parametrize(
    "text, function",
    [
        ("a OR b And NOT c", lambda a, b, c: a or (b and not c)),
        ("¬(c ∨ a) ⊕ b", lambda a, b, c: (not (a or c)) != b),
        ("a -> b => c", lambda a, b, c: not a or not b or c),
        ("a nand b nor c", lambda a, b, c: a and b and not c),
        ("a*b' + [a&&!!c]'", lambda a, b, c: (a and not b) or not (a and c)),
        ("a <-> b | c & TRUE ^ 0", lambda a, b, c: a == (b or c)),
    ],
)
def test_meaning(text, function):
    formula = parse_boolean_formula(text)
    assert formula.inputs == ["a", "b", "c"]
    assert formula.table[:, 0].tolist() == [function(*row) for row in product((False, True), repeat=3)]


@given(
    st.recursive(
        st.sampled_from("abc"),
        lambda inner: (
            st.builds("not {}".format, inner)
            | st.builds("({})".format, inner)
            | st.builds("{} {} {}".format, inner, st.sampled_from(["and", "or"]), inner)
        ),
    )
)
def test_agrees_with_python(text):
    formula = parse_boolean_formula(text)
    rows = product((False, True), repeat=len(formula.inputs))
    assert formula.table[:, 0].tolist() == [
        eval(text, dict(zip(formula.inputs, row, strict=True))) for row in rows
    ]


def test_names():
    formula = parse_boolean_formula("Z or y or x₁")
    assert (formula.inputs, formula.outputs) == (["x₁", "y", "Z"], ["out"])
    assert parse_boolean_formula("sum = a xor b; a and b;").outputs == ["sum", "y1"]


@pytest.mark.parametrize(
    "text, start",
    [
        ("", 0),
        ("a and", 5),
        ("a b", 2),
        ("a and or b", 6),
        ("(a or b", 0),
        ("a)", 1),
        ("(a]", 2),
        ("a $ b", 2),
        ("a or A", 5),
        ("a = a", 0),
        ("y =", 3),
        ("a or 2", 5),
        ("__import__('os')", 10),
        ("(" * 200 + "a", 100),
    ],
)
def test_a_mistake_is_pointed_to(text, start):
    with pytest.raises(FormulaError) as caught:
        parse_boolean_formula(text)
    assert caught.value.start == start


def test_limits():
    assert parse_boolean_formula("!" * 9_000 + "a").table[:, 0].tolist() == [False, True]
    for text in ("a or " * 3_000 + "a", " or ".join(f"x{i}" for i in range(17))):
        with pytest.raises(BadInput, match="limit"):
            parse_boolean_formula(text)


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*"ab()[]!&|=;' 01", " not ", "->"]) | st.characters(), max_size=9).map("".join)
)
def test_fuzz(text):
    try:
        formula = parse_boolean_formula(text)
    except BadInput:
        return
    assert formula.table.shape == (2 ** len(formula.inputs), len(formula.outputs))


def test_accented_variables_take_their_place_in_the_alphabet():
    assert list(parse_boolean_formula("z and é and A").inputs) == ["A", "é", "z"]
