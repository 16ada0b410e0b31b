"""Takes: simulations that are kept under names, each with the edits that it had. Equal ones share their data."""

import bpy

from ..sim.errors import FootfallError
from . import store
from .devices.keying import key_doors
from .editing.digest import edit_digest
from .editing.handles import MADE, remove_handle
from .editing.listing import next_copy
from .properties.generated import stored_names
from .properties.lists import Entry, active_in, add_to, named_in, remove_active
from .read.cache import digest_of

EDITS = "edits"  # a take's custom property: by its place in the list, the values of each edit
AUTOMATIC = "Kept Automatically"


def keep_take(scene: bpy.types.Scene, name: str = "") -> Entry:
    """The simulation that is shown, with its edits as they are now."""
    settings = scene.footfall
    if settings.simulation is None:
        raise FootfallError("There is no simulation to keep: simulate first")
    take = add_to(scene, "take", name or f"Take {len(settings.takes) + 1}")
    take.simulation, take.edits_digest, take.copies = settings.simulation, _edits_digest(scene), next_copy(scene)
    edits = [{name: getattr(edit, name) for name in stored_names(edit)} for edit in settings.edits]
    take[EDITS] = {str(index): _storable(edit) for index, edit in enumerate(_with_own_handles(edits))}
    return take


def shown_take(scene: bpy.types.Scene) -> Entry | None:
    """The one that has the scene's simulation and its edits; of several, the highlighted one."""
    settings = scene.footfall
    takes = [take for take in settings.takes if take.simulation and take.simulation == settings.simulation]
    digest = _edits_digest(scene) if takes else ""
    takes = [take for take in takes if take.edits_digest == digest]
    active = active_in(scene, "take")
    return active if active in takes else next(iter(takes), None)


def use_take(scene: bpy.types.Scene, name: str) -> str:
    """Show a take. What was shown is kept as a new take unless one has it; if so, this gives the new one's name."""
    settings = scene.footfall
    check_take(named_in(scene, "take", name))
    if settings.simulation is None and settings.edits:  # so that edits with no simulation are kept too
        store.show(scene, settings.takes[name].simulation)
    is_unkept = settings.simulation is not None and shown_take(scene) is None
    kept = keep_take(scene, AUTOMATIC).name if is_unkept else ""
    take, settings.active_take = settings.takes[name], settings.takes.find(name)
    store.show(scene, take.simulation)
    if _edits_digest(scene) != take.edits_digest:
        _put_edits(scene, [dict(take[EDITS][str(index)]) for index in range(len(take.get(EDITS, ())))])
        take.edits_digest = _edits_digest(scene)  # what a gaze follows may have moved
    key_doors(scene)
    scene.update_tag()
    return kept


def check_take(take: Entry) -> None:
    if take.simulation is None:
        raise FootfallError(f'The take "{take.name}" has lost its simulation: delete it, and use another')
    try:
        store.simulation_in(take.simulation)
    except FootfallError as error:
        raise FootfallError(f'The take "{take.name}" cannot be used. {error}') from error


def remove_take(scene: bpy.types.Scene) -> None:
    """The highlighted one. If it is shown, the scene goes on showing it."""
    take = scene.footfall.takes[scene.footfall.active_take]
    handles = [edit.get("handle") for edit in take.get(EDITS, {}).values()]
    remove_active(scene, "take")
    bpy.data.batch_remove({handle for handle in handles if handle and MADE in handle and not handle.users})
    store.sweep()


def _edits_digest(scene: bpy.types.Scene) -> str:
    return digest_of([(edit.name, edit_digest(edit)) for edit in scene.footfall.edits])


def _put_edits(scene: bpy.types.Scene, edits: list[dict]) -> None:
    settings, handles = scene.footfall, [edit.handle for edit in scene.footfall.edits]
    settings.edits.clear()
    for handle in set(handles):
        remove_handle(handle)
    for values in _with_own_handles(edits):
        edit, handle = settings.edits.add(), values.pop("handle", None)
        for name in set(values).intersection(stored_names(edit)):
            setattr(edit, name, values[name])
        if handle and MADE in handle:
            scene.collection.objects.link(handle)
        edit.handle = handle  # last, as an edit moves its handle when its frames are set


def _with_own_handles(edits: list[dict]) -> list[dict]:
    """With copies of the handles that were made for them, keys and all, which are in no scene."""
    copies = {handle: handle.copy() for edit in edits if (handle := edit.get("handle")) and MADE in handle}
    for copy in copies.values():
        if copy.animation_data and copy.animation_data.action:
            copy.animation_data.action = copy.animation_data.action.copy()
    for edit in edits:
        edit |= {name: copies[edit[name]] for name in ("handle", "target") if edit.get(name) in copies}
    return edits


def _storable(values: dict) -> dict:
    plain = str | float | int | bpy.types.ID
    return {name: one if isinstance(one, plain) else one[:] for name, one in values.items() if one is not None}
