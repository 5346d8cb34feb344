"""Data → Predict for a file, and honest test rows in the window."""

import csv

import pytest
from PySide6.QtWidgets import QApplication

from neurodraft.core import Project, evaluate, save
from neurodraft.core.building import project_for_data, with_test_share
from neurodraft.core.data.generators import generate
from neurodraft.core.data.tables import read_text
from neurodraft.core.network.activation_edits import define_activation
from neurodraft.core.network.edits import change_nodes
from neurodraft.core.network.layers import layered

KNOWN = "size,colour,kind\n" + "".join(
    f"{n}.5,{['red', 'blue'][n % 2]},{'ab'[n % 3 > 0]}\n" for n in range(12)
)


def predict(ui, source, output):
    ui.choose_file(source)
    ui.choose_file(output)
    ui.command("predict")
    ui.settle()


def test_new_rows_come_back_as_typed_and_as_the_command_prints_them(ui, tmp_path, cli):
    ui.open(project_for_data(read_text(KNOWN)))
    project, source = ui.session.project, tmp_path / "new.csv"
    source.write_text(
        "key,colour,size,note\n00123,red,1.50,1\n00124,green,,2\n00125,blue,2,Müller\n", "utf-8"
    )
    predict(ui, source, tmp_path / "out.csv")
    text = (tmp_path / "out.csv").read_text("utf-8-sig")
    rows = list(csv.reader(text.splitlines()))
    assert [",".join(row[:4]) for row in rows] == source.read_text("utf-8").splitlines()
    assert float(rows[1][4]) == pytest.approx(evaluate(project.network, [[1.5, 0, 1]])[0, 0])
    assert ui.session.project is project and "3 rows" in ui.notice and "“green”" in ui.notice
    save(project, "net.ndraft")
    assert cli("eval", "net.ndraft", source, "--keep", "--classes").out == text


def answers(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def settle_with(ui, choice, value):
    """Pick a value in the preview's reading bar with the keyboard, and predict."""
    ui.settle()
    control = ui.find(choice)
    control.setFocus()
    for _ in range(control.findData(value)):
        ui.press("Down")
    ui.settle()
    ui.push("Predict")
    ui.settle()
    assert not QApplication.activeModalWidget()


@pytest.mark.parametrize(("mark", "size"), [(".", 1.25), (",", 1250)])
def test_an_unclear_decimal_mark_is_settled_in_a_preview(ui, tmp_path, mark, size):
    ui.open(project_for_data(read_text(KNOWN)))
    (tmp_path / "new.csv").write_text("size;colour\n1.250;red\n2.500;blue\n")
    predict(ui, tmp_path / "new.csv", tmp_path / "out.csv")
    ui.settle()
    dialog = QApplication.activeModalWidget()
    assert "ambiguous" in dialog.outcome.text() and not dialog.ok.isEnabled()
    assert not (tmp_path / "out.csv").exists()
    settle_with(ui, "Decimal mark", mark)
    first = list(answers(tmp_path / "out.csv")[0].values())
    assert first[0] == "1.250"
    assert float(first[2]) == pytest.approx(evaluate(ui.network, [[size, 0, 1]])[0, 0])


@pytest.mark.parametrize(("order", "day"), [("dmy", 31), ("mdy", 1)])
def test_an_unclear_date_order_is_settled_in_a_preview(ui, tmp_path, order, day):
    ui.open(
        project_for_data(read_text("when,y\n" + "".join(f"1970-01-{n:02},{n % 7}.5\n" for n in range(1, 29))))
    )
    (tmp_path / "new.csv").write_text("when,note\n01/02/1970,a\n03/04/1970,b\n")
    predict(ui, tmp_path / "new.csv", tmp_path / "out.csv")
    settle_with(ui, "Dates", order)
    assert float(answers(tmp_path / "out.csv")[0]["y"]) == pytest.approx(evaluate(ui.network, [[day]])[0, 0])


def test_a_guessed_encoding_is_named_and_can_be_changed(ui, tmp_path):
    ui.open(project_for_data(read_text(KNOWN)))
    (tmp_path / "new.csv").write_text("size,colour,name\n1.5,red,Иван\n2.5,blue,Ольга\n", "cp1251")
    predict(ui, tmp_path / "new.csv", tmp_path / "out.csv")
    assert "not UTF-8" in ui.notice
    ui.push("Read it another way…")
    settle_with(ui, "Encoding", "cp1251")
    assert [row["name"] for row in answers(tmp_path / "out.csv")] == ["Иван", "Ольга"]


def test_a_dropped_table_is_trained_on_and_predicts(ui, qtbot, tmp_path):
    rows = [
        f"{n},{n % 40 / 4},{['red', 'blue'][n % 2]},{'big' if n % 40 > 19 else 'small'}" for n in range(120)
    ]
    (tmp_path / "known.csv").write_text("\n".join(["id,size,colour,kind", *rows, "120,,red,big"]))
    (tmp_path / "new.csv").write_text("colour,size\nred,0.6\nblue,9.1\n")
    ui.drop(tmp_path / "known.csv")
    qtbot.waitUntil(lambda: QApplication.activeModalWidget() is not None)
    ui.settle()
    ui.push("New network")
    ui.settle()
    assert "id" not in ui.network.names(ui.network.inputs) and ui.session.live.samples.test.any()
    ui.push("▶  Train")
    qtbot.waitUntil(lambda: ui.window.training.epochs > 0 and not ui.window.training.going, timeout=60_000)
    ui.settle()
    predict(ui, tmp_path / "new.csv", tmp_path / "out.csv")
    assert [row["class"] for row in answers(tmp_path / "out.csv")] == ["small", "big"]


def test_a_row_with_no_answer_stops_eval_before_it_prints(cli, tmp_path):
    network = define_activation(layered([1, 1], output_activation="linear"), "root", "sqrt(s)")
    save(
        Project(change_nodes(network.with_parameters([1.0]), network.outputs, activation="root")), "n.ndraft"
    )
    (tmp_path / "rows.csv").write_text("x1\n4\n-1\n")
    result = cli("eval", "n.ndraft", tmp_path / "rows.csv", status=2)
    assert result.out == "" and "row 2" in result.err


def test_a_table_that_does_not_fit_writes_nothing(ui, tmp_path):
    ui.open(project_for_data(read_text(KNOWN)))
    (tmp_path / "new.csv").write_text("size,shade\n1,red\n")
    predict(ui, tmp_path / "new.csv", tmp_path / "out.csv")
    assert "no column for “colour”" in ui.notice and not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize("command", ["train", "step", "solve"])
def test_learnt_rows_follow_the_weights_through_undo_and_fresh_weights(ui, qtbot, command):
    def test_rows():
        return with_test_share(ui.session.project, 0.5).samples().test.sum()

    project = project_for_data(generate("moons", 60), [2], test_share=0.2)
    ui.open(project.but(training=project.training.but(epochs=2, l2=0.0)))
    ui.command(command)
    qtbot.waitUntil(lambda: bool(ui.session.project.learnt) and not ui.document.moving, timeout=20_000)
    ui.settle()
    assert test_rows() == 12
    ui.command("undo")
    assert test_rows() == 30
    ui.command("redo")
    assert test_rows() == 12
    ui.command("randomize")
    assert test_rows() == 30
