from pathlib import Path

from networks import xor

from neurodraft.core import Project, save


def test_extensions_choose_the_formats(cli):
    save(Project(xor()), "xor.ndraft")
    cli("convert", "xor.ndraft", "xor.ONNX")
    cli("convert", "xor.ONNX", "back.ndraft")
    assert Path("back.ndraft").read_bytes() == Path("xor.ndraft").read_bytes()
    cli("convert", "xor.ndraft", "xor.py", "--torch")
    assert "nn.Module" in Path("xor.py").read_text("utf-8")


def test_a_failure_leaves_the_old_file(cli):
    Path("old.tex").write_text("old")
    Path("bad.onnx").write_text("not a model")
    assert "not an ONNX model" in cli("convert", "bad.onnx", "old.tex", status=2).err
    assert ".py" in cli("convert", "bad.onnx", "old.tex", "--torch", status=2).err
    assert ".onnx" in cli("convert", "bad.onnx", "out.h5", status=2).err
    assert Path("old.tex").read_text("utf-8") == "old"


def test_a_command_takes_an_onnx_model_for_its_network(cli):
    save(Project(xor()), "xor.ndraft")
    cli("convert", "xor.ndraft", "xor.ONNX")
    Path("xor.csv").write_text(cli("table", "xor.ndraft").out)
    for command, *rest in (["table"], ["eval", "xor.csv"], ["score", "xor.csv"]):
        assert cli(command, "xor.ONNX", *rest).out == cli(command, "xor.ndraft", *rest).out
