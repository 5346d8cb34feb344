"""Trying generated data sets in one step each: the commands, and the settings that are remembered."""

from functools import partial

from ...core.data.generators import GENERATORS, make_data, makes_sequences
from ...core.data.recipe import Recipe
from ...core.data.roles import is_for_encoder
from ...core.errors import BadInput
from ...core.network import Network
from ...core.network.recurrence.steps import steps_of
from ...core.project import Edit
from ..commands.command import Command, CommandContext, Entry, Submenu
from ..document.large_edits import edit_large, is_large
from ..document.session import Session
from ..document.shared_edits import begin_new_work

THUMBNAILS = ("circle", "quadrants", "spirals", "moons", "sine", "digits")
MAX_NOISE, NOISE_STEP = 0.5, 0.05
_QUICK_ROWS = 50_000


def current_recipe(session: Session) -> Recipe | None:
    return None if session.project.data is None else session.project.data.recipe


def remembered(session: Session, name: str) -> Recipe:
    """Return a generator's settings: the project's, or else those last used. A formula has no name."""
    if (recipe := current_recipe(session)) and recipe.name == name:
        return recipe
    usual = Recipe(name) if name else Recipe(formula="sin(x) * cos(2x)", span=(-3.0, 3.0))
    recipe = session.preferences.get(f"recipe {name}", Recipe, usual)
    recipe = recipe if recipe.name == name else usual
    steps = steps_of(session.network) if makes_sequences(name) else []
    return recipe.but(steps=len(steps)) if steps else recipe


def remember(session: Session, recipe: Recipe) -> None:
    if session.preferences.get(f"recipe {recipe.name}", Recipe, Recipe(recipe.name)) != recipe:
        session.preferences.set(f"recipe {recipe.name}", recipe)


def can_switch(context: CommandContext) -> bool:
    """Tell whether the data may be replaced. An exercise is marked on its own rows."""
    return context.session.project.exercise is None


def pick(context: CommandContext, name: str) -> None:
    """Switch to a generator. The noise carries over from the set on show, as it stands on the slider."""
    session = context.session
    recipe, shown, before = remembered(session, name), current_recipe(session), session.network
    if shown and shown.name:
        remember(session, shown)
        recipe = recipe.but(noise=shown.noise)
    if recipe == shown or not _switch(session, f"Use {GENERATORS[name].title}", recipe):
        return
    session.paint_mode.stop()
    turn_to_data(context)
    if _is_replaced(before, session.network):
        context.canvas.fit()
        undo = " The drawn one did not fit, and Undo brings it back." * bool(before.nodes)
        session.hint(f"This data set has a new network.{undo}")


def turn_to_data(context: CommandContext) -> None:
    """Bring forward the plot that shows the project's data best."""
    data = context.session.project.data
    if data and is_for_encoder(data):
        context.workspace.turn_to("hidden space")
    else:
        context.workspace.turn_to("copy" if data and data.image_size else "regions")


def set_noise(session: Session, noise: float, merge: object = None) -> None:
    if (recipe := current_recipe(session)) and recipe.noise != noise:
        _switch(session, "Change noise", recipe.but(noise=noise), merge)


def set_test_share(session: Session, share: float, merge: object = None) -> None:
    from ...core.switching import with_generated_test_share

    if share != (session.project.training.test_share or 0):
        _edit(session, "Change test share", partial(with_generated_test_share, share=share), merge)


def _step_noise(steps: int, context: CommandContext) -> None:
    if recipe := current_recipe(context.session):
        noise = round(recipe.noise + steps * NOISE_STEP, 10)
        set_noise(context.session, min(max(noise, 0.0), max(recipe.noise, 1.0)))


def _step_test_share(steps: int, context: CommandContext) -> None:
    share = round((context.session.project.training.test_share or 0) + steps / 10, 10)
    set_test_share(context.session, min(max(share, 0.0), 0.9))


def _new_points(context: CommandContext) -> None:
    if recipe := current_recipe(context.session):
        _switch(context.session, "New points", recipe.but(seed=recipe.seed + 1))


def _switch(session: Session, label: str, recipe: Recipe, merge: object = None) -> bool:
    from ...core.switching import with_generated_data

    try:
        slow = (recipe.rows or 0) > _QUICK_ROWS or recipe.name == "digits"
        data = session.jobs.wait(label, partial(make_data, recipe)) if slow else make_data(recipe)
    except BadInput as error:
        session.warn(str(error))
        return False
    edit = partial(with_generated_data, data=data, keep=not _shows_gates(session))
    if session.document.modified or session.document.moving or current_recipe(session):
        done = _edit(session, label, edit, merge, slow and merge is None)
    else:
        done = _leave_untouched(session, label, edit)
    if done and merge is None:
        remember(session, recipe)
    return done


def _leave_untouched(session: Session, label: str, edit: Edit) -> bool:
    """Switch from an example or a saved file. If its network goes, so do its name and its notes."""
    before = session.project
    try:
        after = session.jobs.wait(label, partial(edit, before))
    except BadInput as error:
        session.warn(str(error))
        return False
    if before.network.nodes and _is_replaced(before.network, after.network):
        return begin_new_work(session, label, after.but(notes=""), "Untitled")
    return session.document.edit(label, lambda _: after)


def _is_replaced(before: Network, after: Network) -> bool:
    return {node.id for node in before.nodes}.isdisjoint(node.id for node in after.nodes)


def _shows_gates(session: Session) -> bool:
    """Tell whether the project is an untouched example of logic gates, which could not learn a data set."""
    document, structure = session.document, session.network.structure
    if document.path or document.modified or session.live.has_data_set:
        return False
    return any(structure.functions[n].is_flat for n in structure.hidden)


def _edit(session: Session, label: str, edit: Edit, merge: object, slow: bool = False) -> bool:
    if slow or is_large(session.project):
        return edit_large(session, label, edit, slow)
    return session.document.edit(label, edit, merge)


def _is_generated(context: CommandContext) -> bool:
    return can_switch(context) and current_recipe(context.session) is not None


def _step_set(steps: int, context: CommandContext) -> None:
    recipe = current_recipe(context.session)
    place = THUMBNAILS.index(recipe.name) + steps if recipe and recipe.name in THUMBNAILS else min(steps, 0)
    pick(context, THUMBNAILS[place % len(THUMBNAILS)])


def _command(name: str) -> Command:
    return Command(
        f"data_set {name}", f"{GENERATORS[name].title} data", partial(pick, name=name), (), can_switch
    )


_GROUPS = dict.fromkeys(generator.group for generator in GENERATORS.values())
ENTRIES: list[Entry] = [
    Submenu(
        "Data &sets",
        [
            *(
                Submenu(group, [_command(n) for n, g in GENERATORS.items() if g.group == group])
                for group in _GROUPS
            ),
            None,
            Command("next_set", "Ne&xt data set", partial(_step_set, 1), ("Ctrl+G",), can_switch),
            Command(
                "previous_set", "&Previous data set", partial(_step_set, -1), ("Ctrl+Shift+G",), can_switch
            ),
            Command("new_points", "&New points", _new_points, ("Ctrl+7",), _is_generated),
            Command("less_noise", "&Less noise", partial(_step_noise, -1), ("Ctrl+8",), _is_generated),
            Command("more_noise", "&More noise", partial(_step_noise, 1), ("Ctrl+9",), _is_generated),
            Command(
                "fewer_test_rows",
                "&Fewer test rows",
                partial(_step_test_share, -1),
                ("Ctrl+Shift+J",),
                _is_generated,
            ),
            Command(
                "more_test_rows",
                "More &test rows",
                partial(_step_test_share, 1),
                ("Ctrl+J",),
                _is_generated,
            ),
        ],
    )
]
