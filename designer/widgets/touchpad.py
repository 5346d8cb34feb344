"""Telling a touchpad's gestures from a mouse's wheel."""

from typing import TypeGuard

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QInputDevice, QNativeGestureEvent, QWheelEvent


def is_pan(event: QWheelEvent) -> bool:
    """Tell whether two fingers slide on a touchpad. With Ctrl they zoom, as a wheel does."""
    touchpad = event.deviceType() == QInputDevice.DeviceType.TouchPad and not event.pixelDelta().isNull()
    return touchpad and not event.modifiers() & Qt.KeyboardModifier.ControlModifier


def is_pinch(event: QEvent) -> TypeGuard[QNativeGestureEvent]:
    zoom = Qt.NativeGestureType.ZoomNativeGesture
    return isinstance(event, QNativeGestureEvent) and event.gestureType() == zoom
