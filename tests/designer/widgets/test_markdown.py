from driver import pixels
from PySide6.QtGui import QColor, QImage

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
