"""What is built and what is stale in each scene. It is worked out after edits, so that a redraw only looks it up."""

import json
from collections import defaultdict
from dataclasses import dataclass, field

import bpy
import numpy as np

from ..sim.bake_settings import AUTOMATIC
from ..sim.casting.actors import mean_of
from ..sim.errors import FootfallError
from .casts import on_show_text
from .characters import Summary, summary_of
from .check.inputs import check_digest
from .devices.building import settle_devices
from .editing.results import forget_edited, shown_of
from .facts import Names, names_of
from .floors import BuiltFloor, floor_of, forget_floors
from .promoting.listing import promoted, rows_for
from .properties.classed import settle_classes
from .properties.lists import active_in
from .properties.profile import active_profile
from .properties.values import update_fields
from .read.cast import actors_in, bake_digest, profile_of
from .read.digests import Digests
from .read.informed import informed_object
from .read.keys import Notes, trusting
from .read.layout import floor_digest
from .read.named import behaviors_in, named_objects
from .read.rig import forget_rigs
from .read.roster import places_of, view_layer_of
from .read.shot import shot_digest
from .read.watch import Watch
from .store import Simulation, simulation_of
from .write.baked import FORM_WORDS, Lives, bake_bytes, baked_count, lives_in


@dataclass(frozen=True)
class Status:
    floor: BuiltFloor | None = None  # the active profile's
    floor_is_stale: bool = False
    floor_inputs: object = None  # changes with all that the floor depends on, while the workbench is open
    names: object = None  # `names_in` the scene, while the workbench is open
    slot_inputs: object = None  # changes with all that slots depend on, once they have been asked for
    start_inputs: object = None  # the same for where people start, and for places
    fact_names: Names | None = None  # all that goals can name, while a crowd has any
    check_is_stale: bool = False
    simulation: Simulation | None = None
    simulation_is_stale: bool = False
    damage: str = ""  # why the saved simulation cannot be read
    lost_places: frozenset[int] = frozenset()  # the session_uids of sources, goals and ends not in the scene
    bake_people: int = 0  # those whom a bake of the simulation would make
    bake_bytes: int = 0  # the memory that it would need, with everyone in the cheapest form that it may use
    most_bake_bytes: int = 0  # and in the dearest
    baked: int = 0  # people
    heroes: frozenset[tuple[int, int]] = frozenset()  # the crowd keys and ordinals of those who are hero rigs
    bake_is_stale: bool = False
    is_simulation_baked: bool = False
    is_cast_changed: bool = False  # since the bake, in what leaves the simulation as it is
    means: dict[int, tuple[float, float] | str] = field(default_factory=dict)  # `_means` by the crowd's key
    characters: dict[int, Summary | str] = field(default_factory=dict)  # by their keys
    on_show: str = ""  # says which characters render beside their baked copies


# By the scene's session_uid.
_statuses: dict[int, Status] = {}
_watches: dict[int, Watch] = defaultdict(Watch)
_showing_slots: set[int] = set()
_showing_starts: set[int] = set()
key_notes: Notes = {}  # reading the keys of all clips takes too long to follow each click


def status_of(scene: bpy.types.Scene) -> Status:
    """The status when it was last worked out."""
    return _statuses.get(scene.session_uid, Status())


def learn(scene: bpy.types.Scene, digests: Digests) -> None:
    """Note that the set, as it is now, has just been read."""
    _watches[scene.session_uid].learn(scene, digests)


def is_watching() -> bool:
    return bool(_watches)


def touch(uids: set[int]) -> None:
    """Note that the data with these session_uids may have changed."""
    for watch in _watches.values():
        watch.touched |= uids


def state_of(scene: bpy.types.Scene) -> int:
    """The same number whenever the set is the same."""
    return _watches[scene.session_uid].state(scene)


def slot_inputs(scene: bpy.types.Scene) -> object:
    """It changes with all that the active crowd's slots depend on. From now on the status has it too."""
    _showing_slots.add(scene.session_uid)
    state, crowd = _watches[scene.session_uid].state(scene), active_in(scene, "crowd")
    if crowd is None:
        return state
    return state, crowd.source and crowd.source.session_uid, floor_digest(scene, Digests("", {}), profile_of(crowd))


def start_inputs(scene: bpy.types.Scene) -> object:
    """It changes with all that people's starts depend on. From now on the status has it too."""
    _showing_starts.add(scene.session_uid)
    return _watches[scene.session_uid].state(scene), shot_digest(scene, Digests("", {}))


def refresh(scene: bpy.types.Scene, measuring: bool = True) -> Status:
    """Work the status out now. Measuring characters reads their clips, which takes seconds the first time."""
    active = informed_object(view_layer_of(scene).objects.active)
    for entry in behaviors_in(scene) + ([active.footfall_offer] if active and active.footfall_kind != "NONE" else []):
        if entry.id_data.is_editable:
            update_fields(entry)
    settle_classes(scene)
    settle_devices(scene)
    built, baked = floor_of(scene), baked_count(scene)
    try:
        simulation, damage = simulation_of(scene), ""
    except FootfallError as error:
        simulation, damage = None, str(error)
    checked = scene.footfall.check_digest
    digests = _digests(scene) if built or simulation or checked else None
    is_fresh = bool(simulation and digests and simulation.shot_digest == shot_digest(scene, digests))
    is_baked = bool(baked and simulation and simulation.stamp == scene.footfall.baked_stamp)
    heroes = frozenset(promoted(scene))
    is_baked &= len(heroes) == len(scene.footfall.hero_rigs)  # or the bake lacks one whose rig was deleted
    roll = simulation and shown_of(scene, simulation).edited.roll
    lives = lives_in(scene, roll, simulation.first_frame) if simulation and roll else None
    if roll and lives and heroes:
        is_made = ~np.isin(lives.rows, list(rows_for(roll, heroes).values()))
        lives = Lives(*(column[is_made] for column in lives))
    forms = FORM_WORDS if scene.footfall.bake.mode == AUTOMATIC else [scene.footfall.bake.mode]
    needs = sorted(bake_bytes(scene, roll, lives, form) for form in forms) if roll and lives else [0]
    is_cast_changed = baked > 0 and scene.footfall.baked_digest != bake_digest(scene)
    floor_inputs = digests and floor_digest(scene, digests, active_profile(scene))
    _statuses[scene.session_uid] = Status(
        floor=built,
        floor_is_stale=built is not None and floor_inputs != built.digest,
        floor_inputs=floor_inputs_of(scene) if scene.footfall.workbench.is_open else None,
        names=names_in(scene) if scene.footfall.workbench.is_open else None,
        slot_inputs=slot_inputs(scene) if scene.session_uid in _showing_slots else None,
        start_inputs=start_inputs(scene) if scene.session_uid in _showing_starts else None,
        fact_names=names_of(scene) if any(crowd.goals for crowd in scene.footfall.crowds) else None,
        check_is_stale=bool(checked) and checked != (digests and check_digest(scene, digests)),
        simulation=simulation,
        simulation_is_stale=simulation is not None and not is_fresh,
        damage=damage,
        lost_places=_lost_places(scene),
        bake_people=len(lives.rows) if lives else 0,
        bake_bytes=needs[0],
        most_bake_bytes=needs[-1],
        baked=baked,
        heroes=heroes,
        bake_is_stale=baked > 0 and (is_cast_changed or not (is_baked and is_fresh)),
        is_simulation_baked=is_baked,
        is_cast_changed=is_cast_changed,
        means={crowd.key: _means(crowd) for crowd in scene.footfall.crowds if measuring},
        characters={entry.key: summary_of(scene, entry) for entry in scene.footfall.characters if measuring},
        on_show=on_show_text(scene) if baked else "",
    )
    return status_of(scene)


def refresh_after_edits(scene: bpy.types.Scene) -> Status:
    """As `refresh`, but of the Actions only those are read that Blender has reported as edited."""
    with trusting(key_notes):
        return refresh(scene)


def names_in(scene: bpy.types.Scene) -> object:
    """All that a floor's labels and messages may name. Renaming makes nothing stale."""
    settings = scene.footfall
    return [held.keys() for held in (scene.objects, settings.profiles, settings.areas, settings.links, settings.pins)]


def redraw(region_types: tuple[str, ...] = ("UI", "WINDOW", "CHANNELS")) -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            for region in area.regions if area.type in ("VIEW_3D", "DOPESHEET_EDITOR") else ():
                if region.type in region_types:
                    region.tag_redraw()


def _means(crowd: bpy.types.PropertyGroup) -> tuple[float, float] | str:
    """Its height and speed, or what is wrong with its cast."""
    try:
        actors = actors_in(crowd)
    except FootfallError as error:
        return str(error)
    return mean_of(actors, "height"), mean_of(actors, "speed")


def floor_inputs_of(scene: bpy.types.Scene) -> object:
    """Known even when the set cannot be read."""
    return _watches[scene.session_uid].state(scene), floor_digest(scene, Digests("", {}), active_profile(scene))


def _lost_places(scene: bpy.types.Scene) -> frozenset[int]:
    """An object that is deleted in the viewport stays in the file while a crowd or a link points at it."""
    places = places_of(scene) | named_objects(scene)
    places |= {end for link in scene.footfall.links for end in (link.start, link.end) if end}
    return frozenset(thing.session_uid for thing in places.difference(scene.objects if places else ()))


def _digests(scene: bpy.types.Scene) -> Digests | None:
    """A scene that has not been watched yet is taken to be as it was saved."""
    if scene.session_uid not in _watches and scene.footfall.saved_digest:
        scenery, places = json.loads(scene.footfall.saved_digest)
        uids = {thing.name_full: thing.session_uid for thing in scene.objects}
        learn(scene, Digests(scenery, {uids[name]: digest for name, digest in places.items() if name in uids}))
    return _watches[scene.session_uid].digests(scene)


def save_digests() -> None:
    """Of the sets that are watched, in their scenes."""
    for scene in bpy.data.scenes:
        if scene.session_uid in _watches and scene.is_editable:
            _save_digests(scene)


def _save_digests(scene: bpy.types.Scene) -> None:
    digests = _digests(scene)
    if digests is None:
        scene.footfall.saved_digest = ""
    else:
        names = {thing.session_uid: thing.name_full for thing in scene.objects}
        places = {names[uid]: digest for uid, digest in digests.places.items() if uid in names}
        scene.footfall.saved_digest = json.dumps([digests.scenery, places])


def forget() -> None:
    forget_floors()
    forget_rigs()
    forget_edited()
    key_notes.clear()
    _statuses.clear()
    _showing_slots.clear()
    _showing_starts.clear()
    _watches.clear()
