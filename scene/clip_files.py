"""Import Clips: brings the animations of BVH, FBX and glTF files into the library, and nothing else of them."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import bpy

from ..sim.clips.names import hint_of
from ..sim.errors import FootfallError
from ..sim.progress import Progress, Work
from . import clips
from .jobs import Outcome
from .properties.character import character_named
from .properties.lists import Entry
from .read.keys import played_by, slot_for
from .units import frame_rate

GLTF_RATE = 30  # frames a second in which a glTF file's times are keyed


def _bvh(path: str) -> set[str]:
    """Through a copy, because Blender's importer stops at the byte order mark that Windows editors write."""
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder) / Path(path).name
        plain.write_text(Path(path).read_text(encoding="utf-8-sig", errors="replace"), encoding="utf-8")
        return bpy.ops.import_anim.bvh(filepath=str(plain), update_scene_fps=True, rotate_mode="QUATERNION")


def _fbx(path: str) -> set[str]:
    return bpy.ops.wm.fbx_import(filepath=path, anim_offset=0)


def _gltf(path: str) -> set[str]:
    return bpy.ops.import_scene.gltf(filepath=path, loglevel=50, disable_bone_shape=True, import_pack_images=False)


IMPORTERS: dict[str, Callable[[str], set[str]]] = {".bvh": _bvh, ".fbx": _fbx, ".glb": _gltf, ".gltf": _gltf}


class Take(NamedTuple):
    action: bpy.types.Action
    armature: bpy.types.Object
    rate: float


def import_clips(scene: bpy.types.Scene, paths: Sequence[Path], character: str = "") -> Work[Outcome]:
    """The clips are shared, or given to the named character. If one file fails, none is imported."""
    if character:
        character_named(scene, character)
    settings = scene.footfall
    before, active = len(settings.clips), settings.active_clip
    try:
        for index, path in enumerate(paths):
            yield Progress(index / len(paths), "Importing clips")
            first = len(settings.clips)
            for take in _takes(scene, path):
                clips.new_clip(scene, *take).is_shared = not character
            _analyze(scene, settings.clips[first:], path)
        if character:
            clips.give(scene, settings.clips[before:], character)
    except BaseException:
        clips.remove_clips(scene, range(before, len(settings.clips)))
        settings.active_clip = active
        raise
    added = settings.clips[before:]
    roleless = [clip for clip in added if clip.role == "OTHER"] if len(added) == len(paths) else []
    warnings = tuple(f'"{clip.name}" has no role. {clip.note}: set its Role, or pick it by name' for clip in roleless)
    return Outcome(f"Imported {clips.tally(added)}", warnings)


def _analyze(scene: bpy.types.Scene, added: list[Entry], path: Path) -> None:
    from .read.library import Reader  # it imports numba

    with Reader() as reader:
        for clip in added:
            try:
                reader.body(scene, clip.armature)
            except FootfallError as error:
                remedy = "Bring it in with File > Import and use Add Character"
                raise FootfallError(f'"{path.name}" has no body that can be played. {remedy}. {error}') from error
            reader.settle(clip)


def _takes(scene: bpy.types.Scene, path: Path) -> list[Take]:
    """Only their Actions and armatures stay in the file, outside every scene."""
    if path.suffix.lower() not in IMPORTERS:
        raise FootfallError(f'"{path.name}" is not a clip file: pick one that ends in {", ".join(IMPORTERS)}')
    if not path.is_file():
        raise FootfallError(f'There is no file "{path}": pick a BVH, FBX or glTF file')
    known, kept = _all_data(), set()
    try:
        with _settings_kept(scene):
            scene.render.fps, scene.render.fps_base = GLTF_RATE, 1
            _run_importer(path)
            takes = _takes_in(_all_data() - known, frame_rate(scene))
        if not takes:
            raise FootfallError(f'"{path.name}" has no animated armature: export it with its skeleton and animation')
        _shelve(takes, path)
        kept = {data for take in takes for data in (take.action, take.armature, take.armature.data)}
        return takes
    finally:
        bpy.data.batch_remove(_all_data() - known - kept)


def _run_importer(path: Path) -> None:
    remedy = "check that it is whole, and that File > Import opens it"
    try:
        result = IMPORTERS[path.suffix.lower()](str(path))
    except (RuntimeError, OSError) as error:
        cause = [line for line in str(error).splitlines() if line.strip() and not line.startswith("Location")][-1]
        raise FootfallError(f'"{path.name}" cannot be read ({cause.removeprefix("Error: ")}): {remedy}') from error
    if "FINISHED" not in result:
        raise FootfallError(f'"{path.name}" cannot be read: {remedy}')


def _all_data() -> set[bpy.types.ID]:
    kinds = (kind.identifier for kind in bpy.data.bl_rna.properties if kind.type == "COLLECTION")
    return {data for kind in kinds for data in getattr(bpy.data, kind)}


@contextmanager
def _settings_kept(scene: bpy.types.Scene) -> Iterator[None]:
    """Importers change the frame rate, the frames, the selection and even the window's scene."""
    context = bpy.context
    window, layer = context.window, context.view_layer
    names = ("frame_start", "frame_end", "frame_current", "camera", "world")
    held = [(scene, name) for name in names] + [(scene.render, "fps"), (scene.render, "fps_base")]
    held = [*([(window, "scene")] if window else []), *held, (layer.objects, "active")]
    held.append((layer, "active_layer_collection"))
    values, selected = [getattr(*pair) for pair in held], list(context.selected_objects)
    try:
        layer.active_layer_collection = layer.layer_collection
        layer.objects.active = None
        yield
    finally:
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        for (owner, name), value in zip(held, values, strict=True):
            if getattr(owner, name) != value:
                setattr(owner, name, value)
        for thing in selected:
            thing.select_set(True)


def _takes_in(new: set[bpy.types.ID], rate: float) -> list[Take]:
    rigs = sorted(
        (data for data in new if data.id_type == "OBJECT" and data.type == "ARMATURE"), key=lambda rig: rig.name
    )
    actions = sorted((data for data in new if data.id_type == "ACTION"), key=lambda action: action.name)
    takes = []
    for action in actions:
        fitting = [rig for rig in rigs if clips.fits(action, rig)]
        players = [rig for rig in fitting if action in played_by(rig)]
        takes += [Take(action, rig, rate) for rig in players or fitting[:1]]
    return takes


def _shelve(takes: list[Take], path: Path) -> None:
    """Name them for the file, and take the armatures out of the scene, upright as they stood in it."""
    bpy.context.view_layer.update()
    for take in takes:
        take.action[clips.IMPORTED], take.action.use_fake_user = True, False
        if len(takes) == 1 and not (hint_of(take.action.name).role and not hint_of(path.stem).role):
            take.action.name = path.stem
    for rig in {take.armature for take in takes}:
        _leave_playing(rig, [take.action for take in takes if take.armature == rig])
        rig.name = rig.data.name = f"{path.stem} Skeleton"
        rig[clips.IMPORTED] = True
        if rig.parent:
            place, rig.parent = rig.matrix_world.copy(), None
            rig.matrix_world = place
        for collection in rig.users_collection:
            collection.objects.unlink(rig)


def _leave_playing(rig: bpy.types.Object, actions: list[bpy.types.Action]) -> None:
    """Only the Action that is likeliest to show how it stands, which the rest pose of a bare skeleton may not."""
    action = max(actions, key=lambda action: hint_of(action.name).role in ("IDLE", "WALK"))
    rig.animation_data_clear()
    rig.animation_data_create().action = action
    rig.animation_data.action_slot = action.slots[slot_for(action, rig)]
