"""Ready-made devices as models: their parts, their own motion, and their settings."""

from types import SimpleNamespace

import bpy
import numpy as np
import pytest
from layouts import Layout
from sets import add_quad

from footfall.panels import widgets
from footfall.scene import status
from footfall.scene.devices.roots import parts_of
from footfall.scene.read.scenery import read_scenery
from footfall.sim.belts import risen, run_of
from footfall.sim.device_settings import DEVICES
from footfall.sim.settings import LinkSettings


def add(kind, **settings):
    assert bpy.ops.footfall.add_device(kind=kind, **settings) == {"FINISHED"}
    return bpy.context.object


def places(things, frame):
    bpy.context.scene.frame_set(frame)
    return np.array([thing.matrix_world.translation for thing in things])


def treads_of(root):
    return [thing for thing in root.children if "footfall_tread" in thing]


@pytest.mark.parametrize("kind", DEVICES)
def test_a_device_has_the_same_size_in_metres_under_any_unit_scale(scene, kind):
    sizes = []
    for scale in (1, 0.01):
        scene.unit_settings.scale_length, scene.cursor.location = scale, np.array([1, 2, 3]) / scale
        parts = [thing for _, thing in sorted(parts_of(add(kind)).items())]
        sizes.append(np.c_[places(parts, 333), [thing.dimensions for thing in parts]] * scale)
    assert sizes[0] == pytest.approx(sizes[1], abs=1e-3)


@pytest.mark.parametrize(("rise", "direction", "fps"), [(4, "UP", 24), (29.37, "DOWN", 60)])
def test_treads_follow_the_profile_at_an_even_speed_on_any_frame_with_no_python(scene, rise, direction, fps):
    scene.unit_settings.scale_length = 0.3048
    treads = treads_of(add("ESCALATOR", rise=rise, direction=direction, speed=0.653))
    scene.render.fps, scene.render.fps_base, run = fps, 1.001, run_of(rise)
    assert len({thing.data for thing in treads}) == 1
    assert all(curve.driver.is_simple_expression for thing in treads for curve in thing.animation_data.drivers)
    for frame in range(-5000, 5000, 487):
        now, then = places(treads, frame) * 0.3048, places(treads, frame + 1) * 0.3048
        assert now[:, 2] == pytest.approx([0.015 + rise * risen(y - 1.5, run) for y in now[:, 1]], abs=1e-3)
        shows = (now[:, 1] > 1.3) & (now[:, 1] < run + 1.7)
        speeds = (then - now)[shows, 1] * fps / 1.001
        assert speeds == pytest.approx(0.653 if direction == "UP" else -0.653, abs=2e-3)
        assert np.diff(np.sort(now[:, 1])) == pytest.approx(0.4, abs=1e-3)


def test_a_lift_calls_at_each_stop_for_ever_and_its_doors_are_shut_while_it_is_away(scene):
    parts = parts_of(add("LIFT", stops=3, storey=3.5, wait=2, speed=2))
    scene.render.fps = 10
    status.refresh(scene)
    things = [parts["Car"], *(parts[f"Door {stop} Right"] for stop in (1, 2, 3))]
    track = np.array([places(things, frame) for frame in range(-400, 400)])
    heights, slides = track[:, 0, 2], track[:, 1:, 0]
    is_there = np.abs(heights[:, None] - [0, 3.5, 7]) < 1e-4
    assert (slides[~is_there] < 1e-4).all()
    assert (slides[:400].max(axis=0) > 0.6).all()
    assert (slides[400:].max(axis=0) > 0.6).all()
    assert np.abs(np.diff(heights)).max() * 10 == pytest.approx(2, abs=0.03)


def test_a_changed_setting_rebuilds_the_parts_with_their_materials_and_leaves_nothing_behind(scene):
    root = add("WALKWAY")
    own = parts_of(root)["Body"].data.materials[0] = bpy.data.materials.new("Own")
    count, meshes = len(treads_of(root)), len(bpy.data.meshes)
    root.footfall_device.walkway.length = 8
    assert (len(treads_of(root)), len(bpy.data.meshes)) == (count - 10, meshes)
    assert parts_of(root)["Body"].data.materials[0] == own
    lift = add("LIFT", stops=4)
    lift.footfall_device.lift.stops = 2
    assert len(bpy.data.actions) == 5


@pytest.mark.parametrize("with_parts", [False, True])
def test_a_duplicate_is_a_device_of_its_own(scene, with_parts):
    root = add("LIFT")
    for thing in root.children_recursive if with_parts else ():
        thing.select_set(True)
    bpy.ops.object.duplicate(linked=True)
    twin = bpy.context.object
    status.refresh(scene)
    assert parts_of(twin).keys() == parts_of(root).keys()
    twin.footfall_device.lift.storey = 6
    assert [places([parts_of(one)["Car"]], 400)[0, 2] for one in (root, twin)] == pytest.approx([4, 6])


@pytest.mark.parametrize(
    ("settings", "message"), [({"rise": 100}, "Rise is 100: use a value from 1 to 30"), ({"stops": 3}, "no setting")]
)
def test_a_wrong_setting_is_refused_and_adds_nothing(scene, settings, message):
    with pytest.raises(RuntimeError, match=message):
        add("ESCALATOR", **settings)
    assert not scene.objects


@pytest.mark.parametrize(
    ("name", "value", "message"), [("scale", (2, 2, 2), "is scaled"), ("rotation_euler", (0.2, 0, 0), "is tilted")]
)
def test_a_scaled_or_tilted_belt_is_named_in_the_panel_and_by_a_build(scene, monkeypatch, name, value, message):
    add_quad("Ground", -5, -5, 5, 25)
    setattr(add("WALKWAY"), name, value)
    monkeypatch.setattr(widgets, "_letters_a_line", lambda text: 1000)
    panel = SimpleNamespace(layout=Layout())
    bpy.types.FOOTFALL_PT_devices.draw(panel, bpy.context)
    assert message in " ".join(panel.layout.words)
    with pytest.raises(RuntimeError, match=f'"Walkway" {message}'):
        bpy.ops.footfall.build_floor()


def test_the_list_of_links_offers_neither_belts_nor_falls():
    assert not {"BELT", "FALL"} & {choice[0] for *_, about in LinkSettings.described() for choice in about.choices}


def test_treads_and_a_lifts_car_and_doors_are_movers_and_nothing_is_a_hero(scene):
    add_quad("Ground", -5, -5, 25, 25)
    scene.frame_end = 600
    roots = [add(kind, location=(5 * number, 0, 0)) for number, kind in enumerate(DEVICES)]
    reading = read_scenery(scene)
    assert not reading.heroes
    assert sum(mover.is_tread for mover in reading.movers) == len(treads_of(roots[0]) + treads_of(roots[1]))
    doors = {f"Lift Door {stop} {side}" for stop in (1, 2) for side in ("Left", "Right")}
    assert {mover.name for mover in reading.movers if not mover.is_tread} == {"Lift Car", *doors}
