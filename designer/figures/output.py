"""A figure as PNG, SVG or PDF. The same figure always gives the same bytes."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRect, QSize, QSizeF, Qt, QUuid
from PySide6.QtGui import QColor, QImage, QImageWriter, QPageSize, QPaintDevice, QPainter, QPdfWriter

from ..widgets.theme import theme

_MIN_PIXELS = 600
_DPI = 96
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Figure:
    size: QSize
    paint: Callable[[QPainter], object]


def _paint_on(device: QPaintDevice, figure: Figure) -> None:
    with QPainter(device) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.fillRect(QRect(0, 0, figure.size.width(), figure.size.height()), QColor(theme.colors.paper))
        figure.paint(painter)


def image(figure: Figure, within: QSize | None = None) -> QImage:
    """Paint a figure at a size fit for print, or shrunk to fit `within`."""
    shorter, longer = sorted((figure.size.width(), figure.size.height()))
    scale = max(-(-_MIN_PIXELS // shorter), 2 if longer < 1300 else 1)
    result = QImage(figure.size * scale, QImage.Format.Format_RGB32)
    result.setDevicePixelRatio(scale)
    _paint_on(result, figure)
    result.setDevicePixelRatio(1)
    if within:
        return result.scaled(
            within, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        )
    return result


def _buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    return buffer


def compressed(picture: QImage) -> bytes:
    """Encode a picture as PNG. That takes far longer than painting it, but any thread may do it."""
    buffer = _buffer()
    QImageWriter(buffer, b"png").write(picture)
    return bytes(buffer.data().data())


def png(figure: Figure) -> bytes:
    return compressed(image(figure))


def svg(figure: Figure) -> bytes:
    from PySide6.QtSvg import QSvgGenerator

    buffer, generator = _buffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setResolution(_DPI)
    generator.setSize(figure.size)
    generator.setViewBox(QRect(0, 0, figure.size.width(), figure.size.height()))
    generator.setTitle("Neurodraft figure")
    generator.setDescription("A neural network")
    _paint_on(generator, figure)
    text = _NOT_XML.sub("\ufffd", bytes(buffer.data().data()).decode(errors="replace"))
    # Qt writes a group for every change of pen, most of them empty.
    return re.sub(r"<g [^<>]*>\s*</g>\s*", "", text).encode()


def pdf(figure: Figure) -> bytes:
    buffer = _buffer()
    writer = QPdfWriter(buffer)
    writer.setResolution(_DPI)
    points = QSizeF(figure.size) * (72 / _DPI)
    writer.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    writer.setCreator("Neurodraft")
    writer.setDocumentId(QUuid("6e657572-6f64-4261-a674-000000000001"))
    _paint_on(writer, figure)
    # Qt stamps the time in. Another of the same length leaves the file's offsets right.
    data = re.sub(rb"(?<=Date \(D:)\d{14}", b"20000101000000", bytes(buffer.data().data()))
    return re.sub(rb'(?<=Date=")[\d-]{10}T[\d:]{8}', b"2000-01-01T00:00:00", data)


FORMATS: dict[str, Callable[[Figure], bytes]] = {".svg": svg, ".pdf": pdf, ".png": png}
