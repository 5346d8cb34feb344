"""A worksheet as plain text, Markdown, LaTeX, or the HTML that the window shows."""

import html
import re
from collections.abc import Iterator, Sequence

import numpy as np

from ... import latex
from ...errors import Progress, no_progress
from ...formulas.losses import LOSSES
from ...formulas.optimizers import OPTIMIZERS
from ...formulas.printing import LatexPrinter, TextPrinter
from ...formulas.tree import Expression, variable
from ...network import Network
from ...text import MINUS, in_formula
from .notation import Line, Step, first_terms, in_full, names_of
from .sheet import Sheet

MAX_STEPS = 20_000
"""A longer working is abridged, since it repeats the same two steps for every weight."""
_ABRIDGED_WEIGHTS = 3

_NAME = re.compile(r"⟨(\d+)⟩")
_REFERENCE = re.compile(r"⟨(\d+)⟩|\[(\d+(?:,\d+)?)\]")


class Plain:
    """The style for plain text. The others differ from it in how they escape text and lay a step out."""

    def __init__(self, network: Network) -> None:
        self._names, self._printer = names_of(network), TextPrinter(str)

    def escape(self, text: str) -> str:
        return text

    def name(self, node: str) -> str:
        return " ".join(self._names[int(node)].split())

    def symbol(self, node: str) -> str:
        return self.name(node)

    def subscript(self, nodes: list[str]) -> str:
        return f"[{'→'.join(map(self.name, nodes))}]"

    def signs(self, notation: str) -> str:
        return notation

    def math(self, notation: str) -> str:
        return _REFERENCE.sub(
            lambda match: self.symbol(match[1]) if match[1] else self.subscript(match[2].split(",")),
            self.signs(notation),
        )

    def formula(self, tree: Expression) -> str:
        return self.math(self._printer.whole(tree))

    def sides(self, line: Line) -> list[str]:
        """Write what the left side equals, in turn, without repeats."""
        formulas = [self.formula(tree) for tree in (line.formula, line.numbers) if tree]
        return list(dict.fromkeys([*formulas, self.math(line.result)]))

    def prose(self, notation: str) -> str:
        return self.escape(_NAME.sub(lambda match: self.name(match[1]), notation))

    def heading(self, text: str, level: int) -> str:
        return text

    def equations(self, lines: Sequence[Line]) -> str:
        rows = []
        for line in lines:
            left, (first, *rest) = self.math(line.left), self.sides(line)
            rows.append(f"    {left} {line.sign} {first}")
            rows += [f"    {' ' * len(left)} = {' = '.join(rest)}"] * bool(rest)
        return "\n".join(rows)

    def table(self, rows: Sequence[Sequence[str]]) -> str:
        cells = [[self.math(cell) for cell in row] for row in rows]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        return "\n".join("  ".join(map(str.rjust, row, widths)) for row in cells)

    def step(self, step: Step, label: str = "", level: int = 3) -> str:
        parts = (
            self.heading(label + self.prose(step.title), level),
            step.lines and self.equations(step.lines),
            step.table and self.table(step.table),
            self.prose(step.note),
            self.escape(step.message),
        )
        return "\n\n".join(str(part) for part in parts if part)


class Markdown(Plain):
    """Equations are indented blocks, where no name is markup, with the minus that calculators read."""

    def escape(self, text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|#&~$!@]|:(?=/)|(?<=www)\.", r"\\\g<0>", " ".join(text.split()))

    def signs(self, notation: str) -> str:
        return notation.replace(MINUS, "-")

    def heading(self, text: str, level: int) -> str:
        return f"{'#' * level} {text}"

    def table(self, rows: Sequence[Sequence[str]]) -> str:
        cells = [[self.escape(self.math(cell)) for cell in row] for row in rows]
        cells.insert(1, ["--:"] * len(rows[0]))
        return "\n".join(f"| {' | '.join(row)} |" for row in cells)


class Html(Plain):
    def name(self, node: str) -> str:
        """Cut a name to fit the panel."""
        name = super().name(node)
        return in_formula(name if len(name) <= 40 else name[:39] + "…")

    def escape(self, text: str) -> str:
        return html.escape(text)

    def symbol(self, node: str) -> str:
        return f"<i>{self.escape(self.name(node))}</i>"

    def subscript(self, nodes: list[str]) -> str:
        return f"<sub>{self.escape('→'.join(map(self.name, nodes)))}</sub>"

    def signs(self, notation: str) -> str:
        return html.escape(notation, quote=False)


_WORDS = r" ?(?<![A-Za-z\d])[A-Za-z]{2,}(?: [A-Za-z]{2,})* ?"
_NAMES = "gets partial delta Delta rho lambda Sigma dots infty"
_COMMANDS = {sign: rf"\{name} " for sign, name in zip("←∂δΔρλΣ…∞", _NAMES.split(), strict=True)}
_LATEX_SIGNS = str.maketrans(_COMMANDS | {MINUS: "-", "′": "'", "₁": "_1", "₂": "_2"})


class Latex(Plain):
    def __init__(self, network: Network) -> None:
        super().__init__(network)
        self._printer = LatexPrinter(self.math)

    def escape(self, text: str) -> str:
        return latex.escape(text)

    def symbol(self, node: str) -> str:
        return f"{{{latex.symbol(self.name(node))}}}"

    def subscript(self, nodes: list[str]) -> str:
        return "_{" + r" \to ".join(map(self.symbol, nodes)) + "}"

    def signs(self, notation: str) -> str:
        return latex.with_powers_of_ten(re.sub(_WORDS, r"\\text{\g<0>}", notation).translate(_LATEX_SIGNS))

    def formula(self, tree: Expression) -> str:
        return self._printer.whole(tree)

    def heading(self, text: str, level: int) -> str:
        return rf"\{'sub' * (level - 1)}section*{{{text}}}"

    def equations(self, lines: Sequence[Line]) -> str:
        # Inline mathematics breaks at its operators, so a long sum stays on the page.
        rows = []
        for line in lines:
            first, *rest = self.sides(line)
            rows.append(f"${self.math(f'{line.left} {line.sign}')} {first}$")
            rows += [rf"\hspace*{{2em}}${{}}= {' = '.join(rest)}$"] * bool(rest)
        return "\\begin{flushleft}\n" + " \\\\\n".join(rows) + "\n\\end{flushleft}"

    def table(self, rows: Sequence[Sequence[str]]) -> str:
        first, *rest = (" & ".join(cell and f"${self.math(cell)}$" for cell in row) + r" \\" for row in rows)
        begin = rf"{{\scriptsize\setlength{{\tabcolsep}}{{3pt}}\begin{{tabular}}{{{'r' * len(rows[0])}}}"
        return "\n".join([begin, first + r" \hline", *rest, r"\end{tabular}}"])


STYLES = {"markdown": Markdown, "latex": Latex, "text": Plain}


def _opening(sheet: Sheet, left_out: int) -> Step:
    network, settings, show = sheet.network, sheet.settings, sheet.forward.show
    given = [(f"⟨{node}⟩", value) for node, value in zip(network.inputs, sheet.inputs, strict=True)]
    given += [(f"t[{node}]", value) for node, value in zip(network.outputs, sheet.targets, strict=True)]
    given = [(symbol, value) for symbol, value in given if not np.isnan(value)]
    terms = first_terms(given, lambda pair: variable(f"{pair[0]} = {show(pair[1])}"))
    row = ",  ".join(term.text for term in terms)
    left, _, right = row.partition(" = ")
    words = [OPTIMIZERS[settings.optimizer].title, f"rate {in_full(settings.rate)}"]
    numbers = ("momentum", settings.momentum), ("L1 strength", settings.l1), ("L2 strength", settings.l2)
    words += [f"{name} {in_full(value)}" for name, value in numbers if value]
    loss = "" if settings.optimizer == "perceptron" else f" Loss: {LOSSES[settings.loss].title}."
    note = f"{', '.join(words)}.{loss} Numbers are rounded for showing only."
    if settings.l2_source == "chosen":
        note += " The L2 strength is chosen by cross-validation, as a guard against overfitting."
    if settings.decay_updates:
        note += " Train starts at this rate, and lowers it as it goes."
    if batch := sheet.update and sheet.update.batch:
        note += (
            f" The batch is the {len(batch.numbers):,} training rows from row {batch.numbers[0]:,} to row "
            f"{batch.numbers[-1]:,}, in the order of the data. The row above is worked in full."
        )
    if left_out:
        note += (
            f" Only the first {_ABRIDGED_WEIGHTS} weights of each neuron have their steps here, which leaves "
            f"out {left_out:,} of {len(sheet):,} steps. “neurodraft explain --all” prints every one."
        )
    return Step("One update, worked", [Line(left, None, None, right)] * bool(given), note=note)


def written(
    sheet: Sheet, style: str = "markdown", progress: Progress = no_progress, unabridged: bool = False
) -> Iterator[str]:
    """Write the working, a paragraph at a time. LaTeX comes as the body of a document."""
    writer, starts = STYLES[style](sheet.network), {place: name for name, place in sheet.phases().items()}
    whole = unabridged or len(sheet) <= MAX_STEPS
    shown = range(len(sheet)) if whole else sheet.abridged(_ABRIDGED_WEIGHTS)
    yield writer.step(_opening(sheet, len(sheet) - len(shown)), level=1)
    for place in shown:
        progress(place / len(sheet))
        if place in starts:
            yield writer.heading(starts[place], 2)
        yield writer.step(sheet[place], f"{place + 1}. ")
