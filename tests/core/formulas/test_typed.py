"""The language of typed formulas, against Python's own arithmetic."""

import math
import pickle
import random

import numpy as np
import pytest

from neurodraft.core import BadInput
from neurodraft.core.formulas.parsing import FUNCTIONS, MAX_DEPTH, MAX_LENGTH, written_name
from neurodraft.core.formulas.printing import as_latex, as_text
from neurodraft.core.formulas.tokens import FormulaError
from neurodraft.core.formulas.typed import Formula

GIVEN = {"a": 3.0, "b c": -2.0, "x1": 0.5}


def value(text, **given):
    given = given or GIVEN
    return float(Formula.parse(text, given).values(given))


@pytest.mark.parametrize(
    "text, expected",
    [
        ("-a^2", -9),
        ("2^3^2", 512),
        ("2**-1", 0.5),
        ("a^-2", 1 / 9),
        ("a⁻¹", 1 / 3),
        ("2a × `b c` − a²", -21),
        ("2a^2", 18),
        ("1/2a", 1.5),
        ("2(a + 1)(a - 1)", 16),
        ("a(1 - a)", -6),
        ("2pi x1", math.pi),
        ("2e", 2 * math.e),
        ("2e-1", 0.2),
        ("a²x1", 4.5),
        ("√4a", 6),
        (".5 + 1.", 1.5),
        ("8 ÷ 4 / 2", 1),
        ("a - 1 - 1", 1),
        ("+a--1", 4),
        ("log(e) + LN(e)", 2),
        ("atan2(`b c`, a)", math.atan2(-2, 3)),
        ("max(1, a, 2) + min(a, 1)", 4),
        ("floor(-x1)", -1),
        ("`b c` <= a <= 2", 0),
        ("0 < x1 < 1 < a", 1),
        ("(a > 1) + (a ≥ 3)", 2),
        ("-(a == 3)", -1),
        ("a != 3 or a = 2", 0),
        ("not a > 5 and true", 1),
        ("a xor x1", 0),
        ("a nand 0", 1),
        ("0 nor 0", 1),
        ("0 implies 0 implies 0", 1),
        ("a iff x1", 1),
        ("1 or 1 and 0", 1),
        ("if(a > 0 AND not `b c` > 0, ln(e), pi)", 1),
        ("if(x1 - 0.5, 1, 2)", 2),
        ("`b c`^3", -8),
        ("a^0", 1),
        ("sigmoid(0) + sign(-a)", -0.5),
    ],
)
def test_values(text, expected):
    assert value(text) == pytest.approx(expected, rel=1e-15)


@pytest.mark.parametrize(
    "text, pointed, words",
    [
        ("a + zeta", "zeta", "no variable"),
        ("sine(a)", "sine", "“sin”"),
        ("sin a", "sin", "brackets"),
        ("2 * (a + 1", "(", "never closed"),
        ("a + 1)", ")", "none is open"),
        ("a +", "+", "must follow"),
        ("a * / 2", "/", "missing before"),
        ("a x1", "x1", "backticks"),
        ("0,5", ",", "point"),
        ("atan2(a)", "atan2", "2 values"),
        ("abs(a, 1)", "abs", "1 value"),
        ("`b c", "`", "closes"),
        ("a $ 1", "$", "no meaning"),
        ("1e999", "1e999", "too large"),
        ("|a|", "|", "abs"),
        (" ", "", "empty"),
        ("__import__(a)", "__import__", "no function"),
        ("a.real", ".", "no meaning"),
    ],
)
def test_a_mistake_is_pointed_to(text, pointed, words):
    with pytest.raises(FormulaError, match=words) as caught:
        Formula.parse(text, GIVEN)
    assert text[caught.value.start : caught.value.stop] == pointed


def test_limits():
    assert value("(" * MAX_DEPTH + "a" + ")" * MAX_DEPTH) == 3
    assert value("+".join("a" * (MAX_LENGTH // 2))) == 1.5 * MAX_LENGTH
    for text in ("(" * 400 + "a" + ")" * 400, "-" * 900 + "a", "a^" * 400 + "a", "not " * 200 + "a"):
        with pytest.raises(FormulaError, match="levels deep"):
            Formula.parse(text)
    with pytest.raises(FormulaError, match="limit is 1,000"):
        Formula.parse("a+" * 10**6)


def test_nested_chains_do_not_double_at_each_level():
    formula = Formula.parse("0<=(" * 24 + "a" + ")<=3" * 24)
    assert formula.values(GIVEN) == 1
    assert len(as_text(formula.tree)) < 300


@pytest.mark.parametrize("text", ["a + b <= 0.3", "a + b = 0.3", "0.3 - a - b >= 0", "floor(0.3 / a) = 3"])
def test_decisions_obey_the_tie_rule(text):
    assert value(text, a=0.1, b=0.2) == 1
    assert value(text, a=0.1000001, b=0.2) == 0


@pytest.mark.parametrize(
    "text", ["ln(a - 3)", "1 / (a - 3)", "sqrt(-a) > 0", "if(ln(-a) < 1, 1, 2)", "not (-a)^x1"]
)
def test_a_value_that_is_not_finite_is_a_blank_or_an_error(text):
    assert math.isnan(value(text))
    with pytest.raises(BadInput, match="row 7, where a = 3") as caught:
        Formula.parse(text).checked({"a": [np.nan, 3], "x1": 0.5}, [5, 7])
    assert text in str(caught.value)


def test_a_test_guards_what_would_be_undefined_and_a_gap_stays_a_gap():
    for text in ("if(a > 0, ln(a), 0)", "a > 0 and ln(a) > 1", "not (a <= 0 or ln(a) < 1)"):
        assert Formula.parse(text).checked({"a": [-1, 0, 1]}).tolist() == [0, 0, 0]
    assert np.isnan(Formula.parse("a > 0").checked({"a": [np.nan]})).all()


def test_textbook_forms_keep_their_digits():
    assert value("ln(1 + exp(a))", a=1000.0) == 1000
    assert value("log(e^a + 1)", a=-50.0) == pytest.approx(math.exp(-50), rel=1e-15, abs=0)
    assert value("exp(a) - 1", a=1e-20) == 1e-20


def test_shapes_and_variables():
    formula = Formula.parse("sin(x) * cos(2x) + b + A")
    assert formula.variables == ("A", "b", "x")
    x = np.linspace(0, 1, 20_000)
    assert formula.values({"x": x, "b": [[0], [1]], "A": 0})[1] == pytest.approx(
        np.sin(x) * np.cos(2 * x) + 1
    )
    assert Formula.parse("2").values({"x": [1, 2]}).tolist() == [2, 2]
    assert pickle.loads(pickle.dumps(formula)).tree is formula.tree


@pytest.mark.parametrize(
    "name", ["e", "e3", "and", "Sin", "a b", "`", "``x", "", "2x", "x²", "שלום", "a\nb", "φ", "-1"]
)
def test_any_name_can_be_written(name):
    assert value(f"2 * {written_name(name)}", **{name: 4.0}) == 8
    renamed = Formula.parse("2a + a(b) +  b", ["a", "b"]).renamed({"a": name, "b": "a"})
    assert renamed.values({name: 3, "a": 5}) == 26


@pytest.mark.parametrize(
    "text, printed",
    [
        ("1/2x", "1 / 2 × x"),
        ("-x^2", "−x²"),
        ("(-x)^2", "(−x)²"),
        ("a-(b-c)", "a − (b − c)"),
        ("a+-b", "a − b"),
        ("a/(b*c)", "a / (b × c)"),
        ("a<=b<c", "a ≤ b < c"),
        ("2^3^x", "2^(3^x)"),
        ("abs(sqrt(x+1))", "|√(x + 1)|"),
        ("2*if(a,1,-1)", "2 × (1 when a, else −1)"),
        ("not (a or `b c`)", "not (a or `b c`)"),
    ],
)
def test_the_preview_shows_how_a_formula_was_read(text, printed):
    assert as_text(Formula.parse(text).tree) == printed


PIECES = [
    *FUNCTIONS,
    *[
        "a",
        "x1",
        "e",
        "pi",
        "`b",
        "1",
        "0",
        "2.5",
        "1e308",
        "1e-320",
        "½",
        "²",
        "⁻",
        "and",
        "or",
        "not",
        "xor",
        "implies",
        "<=",
        "=",
        "!=",
        "**",
        "``",
    ],
]
PIECES += [*"((((()))),,+-*/^<>√`. \n\0é🙂\ud800{}\\٣", "a", "a", "`b c`"]


@pytest.mark.parametrize("seed", range(4))
def test_random_text_is_a_formula_or_a_mistake(seed):
    rng, read = random.Random(seed), 0
    for _ in range(4000):
        text = rng.choice(["", " "]).join(rng.choices(PIECES, k=rng.randint(1, 7)))
        try:
            formula = Formula.parse(text, rng.choice([GIVEN, None]))
        except FormulaError as error:
            assert 0 <= error.start <= error.stop <= len(text) and error.reason
            continue
        read += 1
        assert not np.isinf(formula.values(dict.fromkeys(formula.variables, (0.0, -1.5)))).any()
        assert as_text(formula.tree) and as_latex(formula.tree)
    assert read > 50
