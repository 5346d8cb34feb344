import pytest
from driver import pixels
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtGui import QColor, QImage

from neurodraft.core.teaching.task_text import FIRST_MARK, with_marks
from neurodraft.designer.widgets.markdown import MarkdownView


def test_text_is_formatted_but_no_picture_loads_and_no_link_is_live(qtbot, tmp_path):
    picture = QImage(80, 80, QImage.Format.Format_RGB32)
    picture.fill(QColor("#ff00ff"))
    path = (tmp_path / "secret.png").as_posix()
    assert picture.save(path)
    view = MarkdownView()
    qtbot.addWidget(view)
    view.show_markdown(
        f"# Title\n\n😀 **Bold** ![a cat]({path}) <img src='{path}'> [notes](notes.md) `x`\n\n"
        f"| a |\n|---|\n| [![](file://{path})](more.md) |\n\n- ![r][1]![r][1]\n\n[1]: {path}"
    )
    view.resize(500, 500)
    view.show()
    text = view.toPlainText()
    assert "Title\n😀 Bold [a cat] <img src=" in text
    assert "notes (notes.md)" in text
    assert "<img " not in view.toHtml() and "href" not in view.toHtml()
    assert not (pixels(view) == (255, 0, 255)).all(axis=2).any()


def shown(qtbot, markdown):
    """The text, with each lowered run after _ and each raised one after ^."""
    view = MarkdownView()
    qtbot.addWidget(view)
    view.show_markdown(markdown)
    block, signs = view.document().begin(), {"AlignSubScript": "_", "AlignSuperScript": "^"}
    text = block.text().encode("utf-16-le")
    return "".join(
        signs.get(span.format.verticalAlignment().name, "")
        + text[2 * span.start : 2 * (span.start + span.length)].decode("utf-16-le")
        for span in block.textFormats()
    )


@pytest.mark.parametrize(
    "markdown, text",
    [
        (r"😀 Fire if $x_1 \le x_2$.", "😀 Fire if x_1 ≤ x_2."),
        ("w1*x1 + w2*x2, (a+b)*c*2 and x**2 + y**2", "w1*x1 + w2*x2, (a+b)*c*2 and x**2 + y**2"),
        ("**y** is *on*, **x**s", "y is on, xs"),
        (r"$$\sigma(s) = \frac{1}{1 + e^{-1}}$$", "σ(s) = 1/(1 + e^−1)"),
        (r"$\sqrt{w_{12}} \cdot \text{my *gain*} \foo$", r"√w_12 · my *gain* \foo"),
        (r"\(x_1 \in \mathbb{R}\), $\dfrac{a}{b} \oplus \begin{odd}$", r"x_1 ∈ ℝ, a/b ⊕ \begin{odd}"),
        (r"$$\begin{cases}1&s>0\\0&\text{else}\end{cases}$$", "{ 1 s>0; 0 else }"),
        (r"$\begin{bmatrix}1&2\\3&4\end{bmatrix}$", "[1 2; 3 4]"),
        ("5$ or 10$, between $5 and $10", "5$ or 10$, between $5 and $10"),
        (r"`$x_1$ a*b` \$x\$", "$x_1$ a*b $x$"),
        ("$<b>$ \ue000 $a$", "<b> \ue000 a"),
    ],
)
def test_mathematics_is_typeset_and_the_rest_stays(qtbot, markdown, text):
    assert shown(qtbot, markdown) == text


@given(st.text("$\\{}_^*` x1\n\ue001", max_size=40) | st.just("$" + "{_" * 3000 + "$"))
def test_any_text_can_be_read(text):
    markdown, formulas = with_marks(text)
    assert all(chr(FIRST_MARK + number) in markdown for number in range(len(formulas)))
