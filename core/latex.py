"""Users' text and numbers as pdfLaTeX source, in ASCII, for a document with `PACKAGES`."""

import re
import unicodedata

from .text import MINUS, short

PACKAGES = "\\usepackage[T1]{fontenc}\n\\usepackage{lmodern}\n\\usepackage{amsmath}"

_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi - pi rho varsigma sigma "
    "tau upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
_SIGNS = "times cdot leq geq neq pm infty to land lor lnot oplus div approx"
_LETTERS = "ss ae AE oe OE o O l L dh DH th TH i"
_WORDS = "backslash asciitilde asciicircum less greater bar quotedbl quotesingle asciigrave degree mu "
_WORDS += "endash emdash ellipsis euro sterling quoteleft quoteright quotedblleft quotedblright"


def _commands(characters: str, names: str, form: str) -> dict[str, str]:
    pairs = zip(characters, names.split(), strict=True)
    return {character: form.replace("?", name) for character, name in pairs if name != "-"}


_IN_MATH = {
    **_commands("αβγδεζηθικλμνξοπρςστυφχψωΓΔΘΛΞΠΣΦΨΩ", _GREEK, "?"),
    **_commands("×·≤≥≠±∞→∧∨¬⊕÷≈", _SIGNS, "?"),
}
CHARACTERS = {name: character for character, name in _IN_MATH.items()}
"""A command's name → the character that it stands for."""
_SPELT = {
    **{character: "\\" + character for character in "#$%&_{}"},
    # In braces, so that they form no ligature and start no optional argument.
    **{character: f"{{{character}}}" for character in "[]*"},
    **{character: character + "{}" for character in "-,"},
    **{character: rf"\ensuremath{{\{name}}}" for character, name in _IN_MATH.items()},
    **_commands("ßæÆœŒøØłŁðÐþÞı", _LETTERS, r"\?{}"),
    **_commands("\\~^<>|\"'`°µ–—…€£‘’“”", _WORDS, r"\text?{}"),
    MINUS: r"\ensuremath{-}",
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        "`'^~=u.\"rHvck",
        strict=True,
    )
)
_SCRIPTS = {"<sub>": "textsubscript", "<super>": "textsuperscript"}


def escape(text: str) -> str:
    """Escape text for text mode. A character that pdfLaTeX's fonts lack shows as its code: [U+1F600]."""
    return "".join(map(_character, unicodedata.normalize("NFC", text)))


def shortened(text: str, most: int) -> str:
    """Escape the first `most` characters, and add dots if there were more."""
    return escape(text[:most]) + r"\dots" * (len(text) > most)


def printable(text: str) -> bool:
    """Say whether `escape` shows every character as itself."""
    return "{[}U+" not in escape(text.replace("[", ""))


def symbol(name: str) -> str:
    """Write a node's name for math mode: `x1` and `x₁` as a letter with a subscript, any other as text."""
    if match := re.fullmatch(r"([A-Za-z])([0-9]*|[₀-₉]+)", name):
        digits = unicodedata.normalize("NFKC", match[2])
        return f"{match[1]}_{{{digits}}}" if digits else match[1]
    return rf"\text{{{escape(name)}}}"


def number(value: float, digits: int = 3) -> str:
    """Write a number for math mode, with about `digits` significant digits."""
    text = short(value, digits).replace(MINUS, "-").replace("∞", r"\infty")
    if text == "undefined":
        return r"\text{undefined}"
    return with_powers_of_ten(text)


def with_powers_of_ten(text: str) -> str:
    """Write each number such as 1e-07 with a power of ten."""
    return re.sub(r"(?<=[\d.])e\+?(-?)0*(\d+)", r"{\\times}10^{\1\2}", text)


def _character(character: str) -> str:
    if character in _SPELT:
        return _SPELT[character]
    if character.isspace():
        return " "
    if character.isascii() and character.isprintable():
        return character
    kind, *codes = unicodedata.decomposition(character).split() or [""]
    if kind in _SCRIPTS:
        return rf"\{_SCRIPTS[kind]}{{{escape(''.join(chr(int(code, 16)) for code in codes))}}}"
    letter, *marks = unicodedata.normalize("NFD", character)
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return rf"\{_ACCENTS[marks[0]]}{{{letter}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"
