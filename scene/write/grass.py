"""The grass of a simulation as attributes, on an object with a vertex for each cell. It plays with no add-on."""

import bpy
import numpy as np

from ...sim.grazing import BITE_SECONDS, NO_GRASS, Grazing
from ...sim.progress import Progress, Work
from ...sim.survey.swards import shares_of
from ..instances.wiring import Wiring, play_with, set_inputs, store, table_of
from ..store import Simulation
from ..units import frame_rate, metres_per_unit
from .grassed import ATTRIBUTES, GRAZED, GROWTH, LEDGER, NAME, grazing_of
from .staging import Staging

READER = "footfall_reads_grass"  # on a node group whose Grass input is given each new object
_BITE = "grass_bite"  # one of a cell's rows in the table of bites, or -1


def write_grass(scene: bpy.types.Scene, simulation: Simulation) -> Work[bpy.types.Object]:
    """In place of the scene's last one. What pointed at that then points at this."""
    grazing, staging = grazing_of(simulation), Staging(NAME, LEDGER)
    yield Progress(0, "Writing the grass")
    try:
        thing = staging.new("objects", NAME, _cells(staging, grazing, metres_per_unit(scene)))
        thing.location = np.array([grazing.lattice.x, grazing.lattice.y, 0]) / metres_per_unit(scene)
        thing.hide_render = thing.hide_viewport = True
        _add_bites(staging, thing, grazing, simulation.first_frame, frame_rate(scene))
        staging.add_person(thing)
        staging.commit(scene)
    finally:
        staging.discard()
    for modifier in (modifier for other in scene.objects if other.is_editable for modifier in readers_on(other)):
        set_inputs(modifier, grass=thing)
        modifier.id_data.update_tag()
    return thing


def readers_on(thing: bpy.types.Object) -> list[bpy.types.Modifier]:
    groups = ((modifier, modifier.node_group) for modifier in thing.modifiers if modifier.type == "NODES")
    return [
        modifier for modifier, group in groups if group and READER in group and "Grass" in group.interface.items_tree
    ]


def _cells(staging: Staging, grazing: Grazing, unit: float) -> bpy.types.Mesh:
    """A vertex has its cell's number. Those with no ground are in no face."""
    lattice, mesh, has_ground = grazing.lattice, staging.new("meshes", NAME), np.isfinite(grazing.heights)
    plan = lattice.middles(np.arange(len(has_ground))) - (lattice.x, lattice.y)
    heights = np.where(has_ground, grazing.heights, np.fmin.reduce(grazing.heights))
    triangles = _triangles(lattice.columns, lattice.rows)
    triangles = triangles[has_ground[triangles].all(axis=1)]
    mesh.vertices.add(len(plan))
    store(mesh, "position", np.c_[plan, heights] / unit)
    mesh.loops.add(triangles.size)
    store(mesh, ".corner_vert", triangles.ravel(), "CORNER")
    mesh.polygons.add(len(triangles))
    mesh.polygons.foreach_set("loop_start", np.arange(0, triangles.size, 3, dtype=np.int32))
    mesh.update(calc_edges=True)
    for name, values in zip(ATTRIBUTES, (*shares_of(grazing), grazing.kinds.astype(float)), strict=True):
        store(mesh, name, values)
    return mesh


def _triangles(columns: int, rows: int) -> np.ndarray:
    """(T, 3) between neighboring cells, facing up."""
    cells = np.arange(rows * columns, dtype=np.int32).reshape(rows, columns)
    left, right, upper_left, upper_right = cells[:-1, :-1], cells[:-1, 1:], cells[1:, :-1], cells[1:, 1:]
    even = np.stack([left, right, upper_left, right, upper_right, upper_left], axis=-1)
    odd = np.stack([left, upper_right, upper_left, left, right, upper_right], axis=-1)
    return np.concatenate([even[::2], odd[1::2]]).reshape(-1, 3)


def _add_bites(staging: Staging, thing: bpy.types.Object, grazing: Grazing, first_frame: int, rate: float) -> None:
    bites = grazing.entries[(grazing.entries["time"] > 0) & (grazing.entries["bite"] > 0)]
    bites = bites[grazing.kinds[bites["cell"]] != NO_GRASS]
    shares, rows = bites["bite"] / grazing.fulls[grazing.kinds[bites["cell"]]], np.full(len(grazing.kinds), -1)
    rows[bites["cell"]] = np.arange(len(bites))
    store(thing.data, _BITE, rows)
    table = table_of(
        staging, f"{NAME} Bites", cell=bites["cell"], frame=first_frame + rate * bites["time"], share=shares
    )
    play_with(staging, thing, NAME, _wire_grazing, bites=staging.store(table), frames=BITE_SECONDS * rate)


def _wire_grazing(wiring: Wiring) -> None:
    """As `Grazing.grass_at`."""
    table, frames = wiring.geometry_of(wiring.input("Bites", "Object")), wiring.input("Frames", "Float")
    now = wiring.node("GeometryNodeInputSceneTime").outputs["Frame"]
    since = wiring.math("SUBTRACT", now, wiring.attribute("frame", "FLOAT"))
    done = wiring("ShaderNodeMath", since, frames, operation="DIVIDE", use_clamp=True)
    each = wiring.math("MULTIPLY", done, wiring.attribute("share", "FLOAT"))
    totals = wiring.node("GeometryNodeAccumulateField", each, wiring.attribute("cell", "INT")).outputs["Total"]
    taken = wiring("GeometryNodeSampleIndex", table, totals, wiring.attribute(_BITE, "INT"), data_type="FLOAT")
    geometry = wiring.geometry
    for name, operation in ((GROWTH, "SUBTRACT"), (GRAZED, "ADD")):
        value = wiring("ShaderNodeMath", wiring.attribute(name, "FLOAT"), taken, operation=operation, use_clamp=True)
        geometry = wiring("GeometryNodeStoreNamedAttribute", geometry, named={"Name": name, "Value": value})
    wiring.output(geometry)
