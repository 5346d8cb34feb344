"""Simple mathematics in a task's Markdown, such as `$x_1 \\le x_2$`, as plain characters and scripts."""

import re
from typing import Literal, NamedTuple

from ..latex import CHARACTERS
from ..text import MINUS

FIRST_MARK, _MAX_FORMULAS = 0xE000, 6_400
"""The characters that Unicode leaves for private use. One stands in the Markdown for each formula."""
MARKS = re.compile("[\ue000-\uf8ff]")

_CODE = r"(?P<code>(?P<ticks>`+).*?(?P=ticks)|\\.)"
_BRACKETED = r"\\\((?P<bracketed>[^\n]{1,500}?)\\\)"
# The spaces and the digit tell "$x$" from "between $5 and $10".
_FORMULA = r"\$\$(?P<shown>[^$]+)\$\$|\$(?P<inline>[^$\s](?:[^$\n]*[^$\s])?)\$(?!\d)"
_TIMES = r"(?P<stars>(?<=[\w)\]])(?:\*(?=[\w(])|\*\*(?=\d)))"
_PIECES = re.compile(f"{_BRACKETED}|{_CODE}|{_FORMULA}|{_TIMES}|(?P<mark>{MARKS.pattern})", re.DOTALL)
_TOKEN = re.compile(
    r"\\(?:text|mathrm|operatorname|mathbb|begin|end)\s*\{[^{}]*\}|\\[A-Za-z]+|\\?.", re.DOTALL
)

_WORDS = "ln log exp sin cos tan tanh min max arg lim"
_COMMANDS = {
    **CHARACTERS,
    **{word: word for word in _WORDS.split()},
    **{"le": "≤", "ge": "≥", "ne": "≠", "lt": "<", "gt": ">", "neg": "¬", "wedge": "∧", "vee": "∨"},
    **{"epsilon": "ε", "phi": "φ", "sum": "Σ", "prod": "Π", "partial": "∂", "nabla": "∇", "in": "∈"},
    **{"rightarrow": "→", "leftarrow": "←", "dots": "…", "ldots": "…", "cdots": "⋯", "quad": "  "},
    **{"left": "", "right": "", "mathbf": "", "!": "", ",": " ", ";": " ", " ": " ", "|": "‖"},
    **{"mid": "|", "lvert": "|", "rvert": "|", "oplus": "⊕", "odot": "⊙", "top": "T", "circ": "∘"},
    **{"Rightarrow": "⇒", "implies": "⇒", "iff": "⇔", "mapsto": "↦", "gets": "←", "sim": "~"},
    **{"boldsymbol": "", "mathcal": "", "mathit": "", "textbf": "", "limits": "", "displaystyle": ""},
    **{character: character for character in "{}%$&#_"},
}
_ACCENTS = {r"\hat": "\u0302", r"\bar": "\u0304", r"\tilde": "\u0303", r"\vec": "\u20d7"}
_FRAMES = {
    **{rf"\mathbb{{{letter}}}": sign for letter, sign in zip("NZQR", "ℕℤℚℝ", strict=True)},
    **{r"\begin{cases}": "{ ", r"\end{cases}": " }", "&": " ", "\\\\": "; "},
    **{rf"\begin{{{kind}matrix}}": sign for kind, sign in ("p(", "b[")},
    **{rf"\end{{{kind}matrix}}": sign for kind, sign in ("p)", "b]")},
}
"""Cases and matrices are written on one line, with a semicolon after each row."""
_MAX_DEPTH = 20

Script = Literal["", "_", "^"]


class MathSpan(NamedTuple):
    text: str
    script: Script = ""
    italic: bool = False


def with_marks(markdown: str) -> tuple[str, list[list[MathSpan]]]:
    """Put a mark in place of each formula, and return their spans. The stars in `w1*x1` are kept as stars."""
    formulas: list[list[MathSpan]] = []

    def replaced(piece: re.Match[str]) -> str:
        if piece["stars"]:
            return piece[0].replace("*", r"\*")
        if piece["code"] or len(formulas) == _MAX_FORMULAS:
            return piece[0]
        tokens = _TOKEN.findall(piece["shown"] or piece["inline"] or piece["bracketed"] or piece[0])[::-1]
        formulas.append(spans := [])
        while tokens:
            spans += _item(tokens, "", 0)
        return chr(FIRST_MARK + len(formulas) - 1)

    return _PIECES.sub(replaced, markdown), formulas


def _item(tokens: list[str], script: Script, depth: int) -> list[MathSpan]:
    """Read one character, command or group from the end of `tokens`. What is unknown stays as typed."""

    def argument(script: Script = script) -> list[MathSpan]:
        while tokens and tokens[-1].isspace():
            tokens.pop()
        return _item(tokens, script, depth + 1) if tokens else []

    def bracketed() -> list[MathSpan]:
        spans = argument()
        is_plain = all(span.text.isalnum() or span.text == "." or span.script != script for span in spans)
        return spans if is_plain else [MathSpan("(", script), *spans, MathSpan(")", script)]

    token = tokens.pop()
    if depth > _MAX_DEPTH:
        return [MathSpan(token, script)]
    if token in ("_", "^"):
        return argument(token)
    if token == "{":
        spans = []
        while tokens and tokens[-1] != "}":
            spans += _item(tokens, script, depth + 1)
        del tokens[-1:]
        return spans
    if token in _FRAMES:
        return [MathSpan(_FRAMES[token], script)]
    if token in (r"\frac", r"\dfrac", r"\tfrac"):
        return [*bracketed(), MathSpan("/", script), *bracketed()]
    if token == r"\sqrt":
        return [MathSpan("√", script), *bracketed()]
    if token in _ACCENTS:
        return [span._replace(text=span.text + _ACCENTS[token]) for span in argument()]
    if len(token) > 2 and token.endswith("}") and not token.startswith((r"\begin", r"\end")):
        return [MathSpan(token[token.index("{") + 1 : -1], script)]
    if token.startswith("\\"):
        return [MathSpan(_COMMANDS.get(token[1:], token), script)]
    text = " " if token.isspace() else token.replace("-", MINUS)
    return [MathSpan(text, script, token.isalpha())]
