"""Make and paint a pasture, write its grass for shaders and nodes, and report on its herds."""

import bpy
from bpy.props import EnumProperty

from ..scene import jobs, pastures, status
from ..scene.jobs import Outcome
from ..scene.measure import reports
from ..scene.objects import select_only
from ..scene.properties.lists import Entry, remove_from
from ..scene.properties.pasture import PATCH_KINDS, WATER, active_of, can_be_patch, grounds_of
from ..scene.simulating import reading_of
from ..scene.write import grassed
from ..sim.errors import FootfallError
from ..sim.progress import Work
from .edit import EditOperator, name_property
from .long import UNDOABLE, LongOperator
from .measure import FolderOperator
from .shot import unless_object_mode

FORMS = (
    ("NEW", "New", "A trough for water, and else a disc: at the 3D cursor if it has been placed, or near the herd"),
    ("SELECTED", "Selected Objects", "Each of the selected objects"),
    ("PAINTED", "Painted", "A vertex group of the ground, which you then paint"),
)
_LISTS = {"GRASS": ("grasses", "active_grass"), "PATCH": ("patches", "active_patch")}
_PART = EnumProperty(
    name="List",
    items=(("GRASS", "Grass", "The active kind of grass"), ("PATCH", "Patch", "The active water or place")),
    options={"SKIP_SAVE"},
)


def _active(scene: bpy.types.Scene, part: str) -> Entry:
    if (entry := active_of(scene.footfall.pasture, *_LISTS[part])) is None:
        raise FootfallError("The list is empty: add to it first")
    return entry


def _named(scene: bpy.types.Scene, name: str) -> bpy.types.Object:
    if name not in scene.objects:
        raise FootfallError(f'The scene has no object named "{name}": name one that is in it')
    return scene.objects[name]


def _check_mode(context: bpy.types.Context) -> None:
    if reason := unless_object_mode(context):
        raise FootfallError(reason)


class FOOTFALL_OT_make_pasture(EditOperator, bpy.types.Operator):
    """Make a pasture of the ground that is under the first herd, or else under the 3D cursor"""

    bl_idname = "footfall.make_pasture"
    bl_label = "Make Pasture"
    __annotations__ = {"ground": name_property("Ground", "The terrain; if empty, it is found")}

    def edit(self, context: bpy.types.Context) -> Outcome:
        _check_mode(context)
        ground = pastures.make_pasture(context.scene, _named(context.scene, self.ground) if self.ground else None)
        return Outcome(f'Made a pasture of "{ground.name}"')


class FOOTFALL_OT_add_grass(EditOperator, bpy.types.Operator):
    """Add a kind of grass, which is laid over those before it. Paint it to say where"""

    bl_idname = "footfall.add_grass"
    bl_label = "Add Kind of Grass"
    __annotations__ = {"name": name_property("Name", "Name of the kind of grass")}

    def edit(self, context: bpy.types.Context) -> None:
        pastures.add_grass(context.scene, self.properties.name)


class FOOTFALL_OT_add_patch(EditOperator, bpy.types.Operator):
    """Add water, a feeding site or a resting place to the pasture"""

    bl_idname = "footfall.add_patch"
    bl_label = "Add Water or Place"
    __annotations__ = {
        "kind": EnumProperty(name="Kind", items=PATCH_KINDS, default=WATER, options={"SKIP_SAVE"}),
        "form": EnumProperty(name="Form", items=FORMS, options={"SKIP_SAVE"}),
        "object": name_property("Object", "An object of the scene, in place of a Form"),
    }

    def edit(self, context: bpy.types.Context) -> Outcome:
        scene, kind = context.scene, pastures.KIND_NAMES[self.kind].lower()
        if self.form == "PAINTED" and not self.object:
            pastures.ground_to_paint(context)
            return _paint(context, pastures.add_patch(scene, self.kind, None))
        _check_mode(context)
        things = self._objects(context)
        for thing in things:
            pastures.add_patch(scene, self.kind, thing)
        names = ", ".join(f'"{thing.name}"' for thing in things)
        return Outcome(f"Added {names} to the pasture, as {'a ' * (self.kind != WATER)}{kind}")

    def _objects(self, context: bpy.types.Context) -> list[bpy.types.Object]:
        if self.object:
            return [_named(context.scene, self.object)]
        if self.form == "NEW":
            select_only(context, thing := pastures.new_patch_object(context.scene, self.kind))
            return [thing]
        things = set(filter(can_be_patch, context.selected_objects)).difference(grounds_of(context.scene))
        if not things:
            raise FootfallError("Select a mesh or an empty first, other than the ground")
        return sorted(things, key=lambda thing: thing.name)


class FOOTFALL_OT_remove_from_pasture(EditOperator, bpy.types.Operator):
    """Remove the active one from the list. Its object or vertex group stays"""

    bl_idname = "footfall.remove_from_pasture"
    bl_label = "Remove"
    __annotations__ = {"part": _PART}

    def edit(self, context: bpy.types.Context) -> None:
        _active(context.scene, self.part)
        remove_from(context.scene.footfall.pasture, *_LISTS[self.part])


class FOOTFALL_OT_paint_pasture(EditOperator, bpy.types.Operator):
    """Paint on the ground where it is. A vertex group is made for it if need be"""

    bl_idname = "footfall.paint_pasture"
    bl_label = "Paint"
    __annotations__ = {"part": _PART}

    def edit(self, context: bpy.types.Context) -> Outcome:
        return _paint(context, _active(context.scene, self.part))


def _paint(context: bpy.types.Context, entry: Entry) -> Outcome:
    warnings = pastures.paint_on_ground(context, entry)
    return Outcome(f'Paint "{entry.weights}" on the ground, and then go back to Object Mode', warnings)


def _unless_grazed(context: bpy.types.Context) -> str:
    simulation = status.status_of(context.scene).simulation
    if not context.scene.footfall.simulation:
        return jobs.NO_SIMULATION
    return grassed.NO_HERD if simulation and simulation.recording.grazing is None else ""


class FOOTFALL_OT_write_grass(LongOperator, bpy.types.Operator):
    """Write the state of the grass as attributes that shaders and nodes can read. Bake does this too"""

    bl_idname = "footfall.write_grass"
    bl_label = "Write Grass"
    bl_options = UNDOABLE

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str:
        return _unless_grazed(context) or unless_object_mode(context)

    def job(self, context: bpy.types.Context) -> Work[Outcome]:
        from ..scene.write.grass import write_grass  # imports numba

        thing = yield from write_grass(context.scene, jobs.simulation_in_use(context.scene))
        return Outcome(f'Wrote {len(thing.data.vertices):,} cells to "{thing.name}"')


class FOOTFALL_OT_clear_grass(EditOperator, bpy.types.Operator):
    """Remove the object that holds the grass's attributes. Modifiers that read it get the next one"""

    bl_idname = "footfall.clear_grass"
    bl_label = "Clear Grass"

    def edit(self, context: bpy.types.Context) -> None:
        _check_mode(context)
        grassed.remove_grass(context.scene)


class FOOTFALL_OT_grass_to_ground(EditOperator, bpy.types.Operator):
    """Add a modifier that gives the ground's points the grass's attributes, for your own shaders and nodes"""

    bl_idname = "footfall.grass_to_ground"
    bl_label = "Give to Ground"

    def edit(self, context: bpy.types.Context) -> Outcome:
        from ..scene.write.sward import give_to_ground  # imports numba

        _check_mode(context)
        names = ", ".join(f'"{ground.name}"' for ground in give_to_ground(context.scene))
        reading_of(context.scene)  # which finds the set as it was, so that nothing is stale
        return Outcome(f"The attributes {', '.join(grassed.ATTRIBUTES)} are on {names}")


class FOOTFALL_OT_add_blades(EditOperator, bpy.types.Operator):
    """Add an object that scatters blades of grass, which get shorter as they are grazed. Animals walk through it"""

    bl_idname = "footfall.add_blades"
    bl_label = "Add Blades"

    def edit(self, context: bpy.types.Context) -> Outcome:
        from ..scene.write.sward import add_blades  # imports numba

        _check_mode(context)
        select_only(context, thing := add_blades(context.scene))
        later = "" if grassed.grass_object(context.scene) else ", which shows after Bake or Write Grass"
        return Outcome(f'Added "{thing.name}"{later}')


class FOOTFALL_OT_export_herd_reports(FolderOperator, bpy.types.Operator):
    """Write the herds' plots as PNG files, and their moves and activities as CSV files"""

    bl_idname = "footfall.export_herd_reports"
    bl_label = "Export Reports"
    __annotations__ = FolderOperator.properties_for()

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str:
        return _unless_grazed(context)

    def job(self, context: bpy.types.Context) -> Work[Outcome]:
        return (yield from reports.write_herd_reports(context.scene, self.folder()))


CLASSES = (
    FOOTFALL_OT_make_pasture,
    FOOTFALL_OT_add_grass,
    FOOTFALL_OT_add_patch,
    FOOTFALL_OT_remove_from_pasture,
    FOOTFALL_OT_paint_pasture,
    FOOTFALL_OT_write_grass,
    FOOTFALL_OT_clear_grass,
    FOOTFALL_OT_grass_to_ground,
    FOOTFALL_OT_add_blades,
    FOOTFALL_OT_export_herd_reports,
)
