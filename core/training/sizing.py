"""Finding the smallest network that learns a typed formula, by training larger and larger ones."""

from dataclasses import replace

from ..building import project_for_data
from ..data.generators import make_data
from ..data.recipe import Recipe
from ..data.smallest_networks import hard_task
from ..data.split import USUAL_TEST_SHARE
from ..errors import Progress, no_progress
from ..network.starts import randomize
from .defaults import resolve
from .many_runs import RunPlan, train_many
from .measures import measure_split

_SIZES = ((), (2,), (3,), (4,), (6,), (8,), (6, 4), (8, 8), (12, 12))
_STARTS = 4
_MAX_ROWS = 1_000
_GOOD_ACCURACY, _GOOD_R2 = 0.97, 0.98


def hidden_for_formula(recipe: Recipe, progress: Progress = no_progress) -> list[int]:
    """Return the first hidden sizes that learn the formula from several starts, or else large ones.

    The trials have no noise, which no network could learn.
    """
    data = make_data(recipe.but(noise=0.0, rows=recipe.rows and min(recipe.rows, _MAX_ROWS)))
    for sizes in _SIZES[:-1]:
        project = project_for_data(data, sizes, test_share=USUAL_TEST_SHARE)
        samples = project.samples()
        settings = resolve(project, samples)
        starts = [project.network, *(randomize(project.network, seed) for seed in range(1, _STARTS))]
        plans = [RunPlan(start, replace(settings, l2=0.0, seed=seed)) for seed, start in enumerate(starts)]
        for network in train_many(samples, plans, progress):
            if network is None:
                break
            fit = measure_split(network, samples, settings.loss)["training"]
            if fit.accuracy is not None and fit.accuracy < _GOOD_ACCURACY:
                break
            if any(errors.r2 is not None and errors.r2 < _GOOD_R2 for errors in fit.errors.values()):
                break
        else:
            return list(sizes)
    return list(hard.sizes if (hard := hard_task(data)) else _SIZES[-1])
