"""Seeded random use of a real window, with the checks that must hold after every action."""

import random
from collections import Counter

import numpy as np
from driver import LEFT, NONE, SHIFT
from networks import random_network, with_sharing
from onnx_models import SAMPLING_AGENT, model_from
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QWidget,
)
from shiboken6 import isValid

from neurodraft.core import Project, evaluate, save
from neurodraft.core.building import project_for_data
from neurodraft.core.data.dataset import Dataset
from neurodraft.core.data.generators import generate
from neurodraft.core.data.pixels.columns import with_pixels
from neurodraft.core.formats.convert import export
from neurodraft.core.formats.project_file import dumps, loads
from neurodraft.core.network import edits
from neurodraft.core.network.layer_specs import Convolution, Pooling
from neurodraft.core.network.layers import layered
from neurodraft.core.network.parts.editing import make_part
from neurodraft.core.network.pictures import PictureShape
from neurodraft.core.text import short
from neurodraft.core.training.row_choice import RowChoice
from neurodraft.designer.document.range_edits import set_range
from neurodraft.designer.window import Window

ODD_NAMES = ["<b>x</b><img src=a>", "a & b", "=1+1", "שלום abc", "🙂", "w" * 500, "x₁ a_b%", "[*] {0} %1"]
TYPED = ["0", "1", "2", "-1", "0,5", "1/3", "3", "1e300", "-1e-300", "1/0", "", "a xor b", *ODD_NAMES[:3]]
KEYS = [
    "I",
    "H",
    "H",
    "B",
    "O",
    "C",
    "L",
    "E",
    "F2",
    "Tab",
    "Tab",
    "Shift+Tab",
    "Return",
    "Space",
    "Up",
    "Down",
    "Left",
    "Right",
    "Ctrl+Right",
    "Del",
    "Esc",
    "Esc",
    "[",
    "F6",
    "F",
    "Shift+F",
    "G",
    "Shift+G",
]
KEYS += "Ctrl+Z Ctrl+Z Ctrl+Shift+Z Ctrl+A Ctrl+C Ctrl+X Ctrl+V Ctrl+D Ctrl+S Ctrl+0".split()  # noqa: SIM905
_MAX_NODES = 60


def write_files(folder):
    """What the file dialogs are given: good, odd and damaged."""
    odd = random_network(1, inputs=2, hidden=3)
    for index, name in enumerate(ODD_NAMES):
        odd = edits.rename(odd, index, name)
    save(Project(with_sharing(odd, 1)), folder / "odd.ndraft")
    save(project_for_data(generate("moons", 60), [3]), folder / "moons.ndraft")
    save(Project(layered([PictureShape(1, 4, 4), Convolution(2, 2), Pooling(), 2])), folder / "maps.ndraft")
    save(project_for_data(generate("echo"), [2], recurrent=True), folder / "echo.ndraft")
    export(Project(random_network(2, hidden=3)), folder / "model.onnx")
    model_from(folder / "agent.onnx", SAMPLING_AGENT)
    (folder / "model.keras").write_bytes(b"PK")
    (folder / "damaged.ndraft").write_text('{"format": "neurodraft", "ver')
    rows = [f"{n % 7};{n * 0.3:.1f};{'ab'[n % 2]};{ODD_NAMES[n % 3]}".replace(".", ",") for n in range(60)]
    (folder / "table.csv").write_text("\n".join(["p;<i>q</i>;r & s;=class", *rows, "1;NA;a;a & b"]), "utf-8")
    for shade, name in enumerate(("dark & a", "light")):  # the folder itself is data too
        (folder / name).mkdir(exist_ok=True)
        (folder / name / "image.pgm").write_bytes(b"P5 3 3 255 " + bytes(range(200 * shade, 200 * shade + 9)))
    (folder / "curve.csv").write_text("\n".join(f"{n},{n * n / 7}" for n in range(12)))


class Monkey:
    def __init__(self, ui, folder, seed):
        self.ui, self.folder, self.rng = ui, folder, random.Random(seed)
        self.log, self.counts = [], Counter()
        self._held = self._checked = None
        write_files(folder)
        # Questions and file dialogs block, so a timer answers them.
        self._answerer = QTimer(interval=1)
        self._answerer.timeout.connect(self._answer)
        self._answerer.start()
        self._actions = {
            self.click_canvas: 14,
            self.drag_canvas: 16,
            self.draw_a_loop: 1,
            self.point_at_canvas: 4,
            self.click_a_head: 6,
            self.let_go: 8,
            self.key: 22,
            self.type: 6,
            self.command: 12,
            self.use_a_control: 12,
            self.use_a_plot: 6,
            self.turn_a_tab: 3,
            self.use_a_part: 2,
            self.wheel: 1,
            self.draw_on_the_pad: 1,
            self.order_the_table: 2,
            self.drag_a_profile: 2,
        }

    def run(self, count):
        ui = self.ui
        for _ in range(count):
            action = self.rng.choices(list(self._actions), list(self._actions.values()))[0]
            if QApplication.activePopupWidget() or QApplication.activeModalWidget():
                action = self.use_what_is_on_top
            self.counts[action.__name__] += 1
            action()
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            for other in [window for window in Window.all if window is not ui.window]:
                other.session.document.open(Project())
                other.close()
            if len(ui.network.nodes) > _MAX_NODES:
                ui.document.open(Project(random_network(self.rng.randrange(99), inputs=2, hidden=3)))
            self.check()

    def stop(self):
        self._answerer.stop()

    def _note(self, *words):
        self.log = [*self.log[-40:], " ".join(map(str, words))[:100]]

    def _spot(self, widget):
        return QPoint(self.rng.randrange(max(widget.width(), 1)), self.rng.randrange(max(widget.height(), 1)))

    def _canvas_spot(self):
        scene, count = self.ui.canvas.scene, len(self.ui.network.nodes)
        spots = [self._spot(self.ui.canvas).toTuple()]
        if count:
            node = self.rng.randrange(count)
            spots += [scene.points[node], scene.points[node], scene.port(node)]
            spots += [rect.center().toTuple() for _, rect in scene.weight_labels.values()][node : node + 1]
        return np.clip(self.rng.choice(spots), 1, (scene.width - 2, scene.height - 2))

    def click_canvas(self):
        self.let_go()
        at, how = self._canvas_spot(), self.rng.random()
        self._note("click", at, how)
        if how < 0.15:
            self.ui.double_click(at)
        else:
            button = Qt.MouseButton.RightButton if how > 0.95 else LEFT
            self.ui.click(at, modifiers=SHIFT if how < 0.3 else NONE, button=button)

    def _drag(self, start, end, widget):
        """Half of them are left unfinished, for whatever comes next to break in on."""
        self.let_go()
        if isValid(widget):
            self._note("drag", type(widget).__name__, start, end)
            self._held = widget, end
            self.ui.hold(start, end, widget)
            if self.rng.random() < 0.5:
                self.let_go()

    def drag_canvas(self):
        self._drag(self._canvas_spot(), self._canvas_spot(), self.ui.canvas)

    def draw_a_loop(self):
        ui, neurons = self.ui, np.flatnonzero(self.ui.network.structure.is_neuron).tolist()
        if neurons and ui.canvas.isVisible() and not ui.session.gesture:
            name = ui.network.nodes[self.rng.choice(neurons)].name
            self._note("loop", name)
            ui.drag(ui.port(name), ui.body(name))
            if ui.notice and "unrolled" in ui.notice:
                ui.push("Unroll…")

    def point_at_canvas(self):
        self._note("point at", at := self._canvas_spot())
        self.ui.move(at)

    def click_a_head(self):
        heads = self.ui.canvas.heads
        if heads.isVisible() and heads.parts and not self.ui.session.gesture:
            part = self.rng.choice(heads.parts)
            self._note("click the head", part.name, part.layer)
            self.ui.click(part.rect.center(), heads)

    def let_go(self):
        held, self._held = self._held, None
        if held:
            self._note("release")
            self.ui.release(held[1], held[0] if isValid(held[0]) else self.ui.canvas)

    def key(self):
        self._note("key", keys := self.rng.choice(KEYS))
        self.ui.press(keys)

    def type(self):
        self._note("type", text := self.rng.choice(TYPED))
        self.ui.type(text + "\n" * (self.rng.random() < 0.8))

    def command(self):
        commands = self.ui.session.commands
        family = self.rng.choice(
            sorted({name.split()[0] for name in commands} - {"close", "quit", "theme"}) + ["train"] * 4
        )
        name = self.rng.choice([name for name in commands if name.split()[0] == family])
        self._note("command", name)
        commands[name].trigger()

    def turn_a_tab(self):
        tabs = self.rng.choice(self.ui.window.workspace.groups)
        self._note("tab", name := self.rng.choice(tabs.offered))
        self.ui.window.workspace.turn_to(name)

    def use_a_plot(self):
        areas = [area for area in self.ui.window.findChildren(QAbstractScrollArea) if area.isVisible()]
        if areas:
            widget = self.rng.choice(areas).viewport()
            start = self._spot(widget)
            self._drag(start, self.rng.choice([start, self._spot(widget)]), widget)

    def order_the_table(self):
        self.let_go()
        header = self.ui.window.workspace.turn_to("table").grid.horizontalHeader()
        self._note("sort at", at := self._spot(header))
        self.ui.click(at, header.viewport())
        self.ui.session.row_filter.choose(RowChoice(wrong=self.rng.random() < 0.3))

    def drag_a_profile(self):
        workspace, inputs = self.ui.window.workspace, self.ui.network.inputs
        if "profiles" in workspace.below.offered:
            strip = workspace.turn_to("profiles").strip
            self._drag(self._spot(strip), self._spot(strip), strip)
        elif self.ui.session.project.data is None and len(inputs) > 2:
            self._note("give ranges")
            set_range(self.ui.session, inputs, -1.0, 3.0)

    def draw_on_the_pad(self):
        self.let_go()
        if self.ui.network.structure.input_picture is None:
            if self.rng.random() < 0.7:
                return
            self._note("open a network that reads a picture")
            data = generate("digits", 60)
            middle = Dataset((*with_pixels(data, None).having("input")[26:30], *data.having("target")))
            self.ui.open(project_for_data(with_pixels(middle, PictureShape(1, 2, 2)), [3]))
        pad = self.ui.window.workspace.turn_to("pictures").pad
        self._drag(self._spot(pad), self._spot(pad), pad)

    def use_a_part(self):
        self.let_go()
        if tiles := list(self.ui.window.node_palette.parts.tiles.values()):
            tile = self.rng.choice(tiles)
            spot = self.ui.canvas.mapToGlobal(self._spot(self.ui.canvas))
            self._drag(self._spot(tile), tile.mapFromGlobal(spot), tile)
        elif self.rng.random() < 0.3:
            self._note("make a part")
            hidden = self.ui.network.structure.hidden
            self.ui.document.edit_network("Make part", lambda network: make_part(network, hidden, "A & b"))

    def wheel(self):
        at, turn = QPointF(self._spot(self.ui.canvas)), QPoint(0, self.rng.choice([-1200, -120, 120, 600]))
        rest = Qt.MouseButton.NoButton, NONE, Qt.ScrollPhase.NoScrollPhase, False
        QApplication.sendEvent(self.ui.canvas, QWheelEvent(at, at, QPoint(), turn, *rest))

    def use_a_control(self, within=None):
        self.let_go()
        widgets = [
            widget
            for widget in (within or self.ui.window).findChildren(QWidget)
            if widget.isVisible()
            and widget.isEnabled()
            and (widget.accessibleName() or isinstance(widget, QAbstractButton | QLineEdit))
        ]
        if not widgets:
            return
        widget = self.rng.choice(widgets)
        self._note("use", type(widget).__name__, widget.accessibleName() or getattr(widget, "text", str)())
        if isinstance(widget, QComboBox):
            QTest.keyClick(widget, self.rng.choice([Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_End]))
        elif isinstance(widget, QLineEdit):
            widget.setFocus()
            widget.selectAll()
            self.type()
        elif isinstance(widget, QAbstractButton):
            menu = getattr(widget, "menu", lambda: None)()
            menu.popup(QPoint()) if menu else self.ui.click(widget=widget)
        else:
            self._drag(self._spot(widget), self._spot(widget), widget)

    def use_what_is_on_top(self):
        if popup := QApplication.activePopupWidget():
            choices = [a for a in popup.actions() if a.isEnabled()] if isinstance(popup, QMenu) else []
            popup.close()
            if choices:
                self._note("menu", (chosen := self.rng.choice(choices)).text())
                chosen.menu().popup(QPoint()) if chosen.menu() else chosen.trigger()
        elif (how := self.rng.random()) < 0.6:
            self.use_a_control(QApplication.activeModalWidget())
        else:
            self.let_go()
            self._note("dialog", how)
            self.ui.press("Return") if how < 0.9 else QApplication.activeModalWidget().close()

    def _answer(self):
        dialog = QApplication.activeModalWidget()
        if popup := QApplication.activePopupWidget():
            self._stuck = getattr(self, "_stuck", 0) + 1
            if self._stuck % 50 == 0:
                popup.close()
        if isinstance(dialog, QFileDialog):
            files = sorted(path for path in self.folder.iterdir() if path.is_file())
            if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
                files = [self.folder / f"saved {self.rng.randrange(4)}", self.folder / "gone" / "x"]
            elif dialog.fileMode() == QFileDialog.FileMode.Directory:
                files = [self.folder]
            self._note("file", (path := self.rng.choice(files)).name)
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            dialog.accept()
            if dialog.isVisible():
                dialog.reject()
        elif dialog and dialog.inherits("QMessageBox"):
            self._note("answer", (button := self.rng.choice(dialog.buttons())).text())
            button.click()

    def check(self):
        ui = self.ui
        project, network, scene = ui.session.project, ui.network, ui.canvas.scene
        assert scene.network is network
        assert scene.selected_nodes.tolist() == ui.session.selection.nodes.tolist()
        expected = evaluate(network, [ui.session.live.probe], range(len(network.nodes)))[0]
        assert np.allclose(scene.values, expected, rtol=1e-6, atol=1e-9, equal_nan=True)
        assert ("•" in ui.window.windowTitle()) == ui.document.modified
        if ui.document.moving:
            return
        assert project is ui.document.history.current
        self._check_views(network)
        if project is not self._checked:
            self._checked, text = project, dumps(project)
            assert dumps(loads(text.decode())) == text

    def _check_views(self, network):
        pages = {name: page for tabs in self.ui.window.workspace.groups for name, page in tabs.pages.items()}
        regions, table = pages["regions"], pages["table"]
        if regions.isVisible() and regions.plotted:
            assert np.array_equal(regions.plotted.network.weights, network.weights)
        if table.isVisible() and self.ui.session.live.uses_truth_table and (sheet := table.grid.sheet):
            values = evaluate(
                network, [sheet.inputs[sheet.place(len(sheet) - 1)]], range(len(network.nodes))
            )[0]
            for column, heading in enumerate(sheet.headings):
                if heading.kind == "output":
                    assert sheet.text(len(sheet) - 1, column) == short(float(values[heading.at]))

    def undo_everything(self):
        """Returns whether that came back to the oldest state kept."""
        document = self.ui.document
        self.let_go()
        document.end_stream()
        oldest = document.history._steps[0].project
        while document.history.undo_label:
            document.undo()
        self.check()
        return document.project is oldest
