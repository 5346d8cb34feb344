from neurodraft.core import save
from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.experiment import Sweep
from neurodraft.core.experiments.results import runs_csv
from neurodraft.core.experiments.running import run_sweep
from neurodraft.core.experiments.variables import vary
from neurodraft.designer.cli.main import main


def test_the_command_prints_what_python_gives(tmp_path, capsys):
    net, data = str(tmp_path / "net.ndraft"), str(tmp_path / "data.csv")
    project = project_for_data(generate("moons", 30), [3])
    save(project, net)
    assert main(["generate", "moons", "--rows", "30", "-o", data]) == 0
    capsys.readouterr()
    options = "--vary hidden 1..2 3,3 --vary in-order no yes --folds 3 --epochs 9 --seed 4"
    assert main(["sweep", net, data, *options.split()]) == 0
    sweep = Sweep((vary("hidden", 1, 2, (3, 3)), vary("in-order", False, True)), folds=3)
    printed = capsys.readouterr()
    assert printed.out == runs_csv(run_sweep(project.with_settings(epochs=9, seed=4), sweep))
    assert printed.out.startswith("hidden,in-order,seed,fold,loss,")
    assert "Best by validation loss" in printed.err


def test_a_sweep_past_the_limit_is_refused_before_any_file_is_read(capsys):
    assert main(["sweep", "missing.ndraft", "missing.csv", "--seeds", "10001"]) == 2
    assert "the limit is 10,000" in capsys.readouterr().err
