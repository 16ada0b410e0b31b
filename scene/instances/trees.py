"""The node trees that play a bake. They read only what is saved in the .blend."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import bpy

from ...sim.instancing.dictionary import STRANGE
from ...sim.instancing.skinning import Bound
from ...sim.instancing.tracks import HIDDEN
from .wiring import Socket, Wiring, set_mode, store

BONE, WEIGHT, SWELL, REST = "footfall_skin_bone_{}", "footfall_skin_weight_{}", "footfall_skin_swell", "footfall_rest"
FACES, SKINNING = "footfall_skin_in_{}", "footfall_skin_*"

Clock: TypeAlias = tuple[
    Socket, Socket, Socket
]  # the nearest frame, the next nearest, and the share of the way to that


def bind(mesh: bpy.types.Mesh, bound: Bound) -> None:
    """Give a mesh what the trees skin it by."""
    store(mesh, REST, bound.points)
    store(mesh, SWELL, bound.swells)
    for rank in range(bound.bones.shape[1]):
        store(mesh, BONE.format(rank), bound.bones[:, rank])
        store(mesh, WEIGHT.format(rank), bound.weights[:, rank])


def wire_poses(wiring: Wiring, influences: int) -> None:
    """A section in each pose of its dictionary, as instances. Nothing here depends on time, so it is made once."""
    _Section(wiring, influences).output(wiring.input("Entries", "Int"))


def wire_prop(wiring: Wiring) -> None:
    """A dictionary of one entry."""
    wiring.output(wiring("GeometryNodeCollectionInfo", wiring.input("Parts", "Collection")))


def wire_play(wiring: Wiring) -> None:
    """An instance for each vertex whose track names an entry."""
    wiring.output(_placed(wiring, wiring.geometry_of(wiring.input("Poses", "Object")), _clock(wiring), lambda one: one))


def wire_strange(wiring: Wiring, influences: int) -> None:
    """An instance for each vertex whose track names a strange pose. Those are skinned on their frame."""
    section, clock = _Section(wiring, influences), _clock(wiring)
    schedule = wiring.geometry_of(wiring.input("Schedule", "Object"))
    row = wiring.whole("SUBTRACT", clock[0], wiring.input("First", "Int"))
    first, count = (wiring.look_up(schedule, name, "INT", row) for name in ("start", "count"))
    for value in (first, count):
        value.node.clamp = True
    placed = _placed(wiring, section.posed(first, count), clock, partial(wiring.whole, "SUBTRACT", STRANGE))
    wiring.output(wiring.switch("GEOMETRY", count, None, placed))


def _placed(wiring: Wiring, poses: Socket, clock: Clock, pose_of: Callable[[Socket], Socket]) -> Socket:
    track, (frame, aside, share) = wiring.geometry_of(wiring.input("Track", "Object")), clock
    first, last, stride, start = (wiring.attribute(name, "INT") for name in ("first", "last", "stride", "start"))
    now, other = (
        wiring.whole("MULTIPLY_ADD", _clamped(wiring, moment, first, last), stride, start) for moment in (frame, aside)
    )

    def at_time(name: str, kind: str, socket: str, number: int) -> Socket:
        own, next_ = (wiring.look_up(track, name, kind, row) for row in (now, other))
        mix = wiring.node("ShaderNodeMix", data_type=socket)
        wiring.feed(mix, {0: share, 2 + 2 * number: own, 3 + 2 * number: next_})
        return wiring.switch(socket, share, own, mix.outputs[number])

    entry = pose_of(wiring.look_up(track, "entry", "INT", now))
    points = wiring("GeometryNodeSetPosition", wiring.geometry, None, at_time("position", "FLOAT_VECTOR", "VECTOR", 1))
    is_shown = wiring.whole("SUBTRACT", entry, HIDDEN)  # true if above 0
    turn, size = at_time("turn", "QUATERNION", "ROTATION", 3), wiring.attribute("size", "FLOAT_VECTOR")
    return wiring("GeometryNodeInstanceOnPoints", points, is_shown, poses, True, entry, turn, size)


def wire_skin(wiring: Wiring, influences: int) -> None:
    """One person's part, from the matrices of their bones on each frame. The row `Home` leads to the part's space."""
    table = wiring.geometry_of(wiring.input("Table", "Object"))
    start, bones, first, last, home = (
        wiring.input(name, "Int") for name in ("Start", "Bones", "First", "Last", "Home")
    )
    frame, aside, share = _clock(wiring)
    rows = [wiring.whole("MULTIPLY_ADD", _clamped(wiring, one, first, last), bones, start) for one in (frame, aside)]
    rest = wiring.attribute(REST, "FLOAT_VECTOR")

    def moved(bone: Socket) -> Socket:
        own, other = (_moved(wiring, table, row, bone, rest) for row in rows)
        mixed = wiring.node("ShaderNodeMix", share, named={4: own, 5: other}, data_type="VECTOR").outputs[1]
        return wiring.switch("VECTOR", share, own, mixed)

    to_part = wiring.node("GeometryNodeTransform", _skinned(wiring, wiring.geometry, moved, influences))
    set_mode(to_part, "mode", "Matrix")
    wiring.feed(to_part, {"Transform": wiring.look_up(table, "matrix", "FLOAT4X4", home)})
    wiring.output(to_part.outputs[0])


class _Section:
    """Some faces of some meshes, and a table of the matrices of their bones in one pose after another."""

    def __init__(self, wiring: Wiring, influences: int) -> None:
        self.wiring, self.influences = wiring, influences
        whole = wiring(
            "GeometryNodeRealizeInstances", wiring("GeometryNodeCollectionInfo", wiring.input("Parts", "Collection"))
        )
        faces = wiring.attribute(wiring.input("Faces", "String"), "BOOLEAN")
        self.mesh = wiring("GeometryNodeSeparateGeometry", whole, faces, domain="FACE")
        self.table, self.bones = wiring.geometry_of(wiring.input("Table", "Object")), wiring.input("Bones", "Int")

    def output(self, count: Socket) -> None:
        self.wiring.output(self.posed(0, count))

    def posed(self, first: Socket, count: Socket) -> Socket:
        """Instances, whose meshes share all but their positions."""
        wiring = self.wiring
        opening, closing = (wiring.node(f"GeometryNodeForeachGeometryElement{end}") for end in ("Input", "Output"))
        opening.pair_with_output(closing)
        wiring.feed(opening, {"Geometry": wiring("GeometryNodePoints", count)})
        row = wiring.whole("MULTIPLY", wiring.whole("ADD", opening.outputs["Index"], first), self.bones)
        swell, rest = (wiring.attribute(name, "FLOAT_VECTOR") for name in (SWELL, REST))
        build = wiring.look_up(self.table, "build", "FLOAT", row)
        stout = wiring("ShaderNodeVectorMath", swell, build, rest, operation="MULTIPLY_ADD")
        mesh = _skinned(wiring, self.mesh, lambda bone: _moved(wiring, self.table, row, bone, stout), self.influences)
        mesh = wiring("GeometryNodeRemoveAttribute", mesh, named={"Name": SKINNING})  # each costs time on every frame
        set_mode(mesh.node, "pattern_mode", "Wildcard")
        generated = next(number for number, socket in enumerate(closing.inputs) if socket.type == "GEOMETRY")
        wiring.feed(closing, {generated: wiring("GeometryNodeGeometryToInstance", mesh)})
        return [socket for socket in closing.outputs if socket.type == "GEOMETRY"][-1]


def _clock(wiring: Wiring) -> Clock:
    time = wiring.node("GeometryNodeInputSceneTime").outputs["Frame"]
    below = wiring.math("FLOOR", time)
    frame = wiring.math("ADD", below, wiring.math("GREATER_THAN", wiring.math("SUBTRACT", time, below), 0.5))
    past = wiring.math("SUBTRACT", time, frame)
    return frame, wiring.math("ADD", frame, wiring.math("SIGN", past)), wiring.math("ABSOLUTE", past)


def _clamped(wiring: Wiring, value: Socket, low: Socket, high: Socket) -> Socket:
    return wiring.whole("MINIMUM", wiring.whole("MAXIMUM", value, low), high)


def _moved(wiring: Wiring, table: Socket, row: Socket, bone: Socket, point: Socket) -> Socket:
    matrix = wiring.look_up(table, "matrix", "FLOAT4X4", wiring.whole("ADD", bone, row))
    return wiring("FunctionNodeTransformPoint", point, matrix)


def _skinned(wiring: Wiring, mesh: Socket, moved: Callable[[Socket], Socket], influences: int) -> Socket:
    """Each rank is added only to the vertices that have so many bones, which most have not."""
    for rank in range(influences):
        bone, weight = wiring.attribute(BONE.format(rank), "INT"), wiring.attribute(WEIGHT.format(rank), "FLOAT")
        part = wiring("ShaderNodeVectorMath", moved(bone), named={"Scale": weight}, operation="SCALE")
        inputs = {"Selection": weight, "Offset": part} if rank else {"Position": part}
        mesh = wiring("GeometryNodeSetPosition", mesh, named=inputs)
    return mesh
