"""Body profiles, and the floors that are kept for them."""

import bpy
import numpy as np
import pytest
from sets import add_box, add_object, add_quad, add_room, built_floor, simulated, stale

from footfall.scene import profiles
from footfall.scene.floors import floor_of
from footfall.scene.read.layout import read_layout, read_profile
from footfall.scene.read.scenery import read_scenery
from footfall.scene.write import company
from footfall.sim import navigation
from footfall.sim.profiles import PROFILES

operators = bpy.ops.footfall
NAMES = ["Adult", "Child", "Wheelchair", "Horse"]


@pytest.fixture
def cuts(monkeypatch):
    """The headroom of each piece that is cut."""
    made, piece_steps = [], navigation.piece_steps

    def counted(scenery, settings, *more):
        made.append(round(settings.height, 2))
        return piece_steps(scenery, settings, *more)

    monkeypatch.setattr(navigation, "piece_steps", counted)
    return made


def test_an_untouched_scene_has_the_built_in_profiles(scene):
    assert bpy.data.scenes.new("Menu").footfall.profile == "Adult"
    assert bpy.data.scenes.new("List").footfall.profiles.keys() == NAMES
    scene.footfall.profile = "Horse"
    assert scene.footfall.active_profile == 3
    for entry, profile in zip(scene.footfall.profiles, PROFILES, strict=True):
        assert vars(read_profile(entry).body) == pytest.approx(vars(profile.body))


def test_names_stay_unique_and_references_follow_a_renaming(scene, tmp_path):
    settings = scene.footfall
    add_room().profile = "Child"
    operators.add_area(name="Creche")
    settings.areas[0].access, settings.areas[0].profiles = "ONLY", {"Child"}
    settings.profile = "Child"
    operators.duplicate_profile()
    settings.profiles["Child"].name = "Adult"
    operators.add_profile(name=" ")
    assert settings.profiles.keys() == ["Adult", "Adult 2", "Wheelchair", "Horse", "Child 2", "Body"]
    assert settings.profiles["Child 2"].height == pytest.approx(1.3)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    scene = bpy.context.scene
    assert scene.footfall.crowds[0].profile == "Adult 2"
    assert read_layout(scene, read_scenery(scene)).areas[0].barred == {"Adult", "Wheelchair", "Horse", "Body"}


def test_removing_a_profile_in_use_is_refused_or_reported(scene):
    settings, crowd = scene.footfall, add_room()
    with pytest.raises(RuntimeError, match='"Adult" is the profile of "Crowd 1"'):
        operators.remove_profile()
    crowd.profile = "Horse"
    operators.add_area(name="Bar")
    settings.areas[0].profiles = {"Adult", "Horse"}
    assert profiles.remove_profile(scene).warnings == ('The Access of the area "Bar" no longer names "Adult"',)
    operators.add_profile(name="Adult")
    assert (crowd.profile, settings.areas[0].profiles) == ("Horse", {"Horse"})
    settings.profiles.remove(settings.profiles.find("Horse"))
    with pytest.raises(RuntimeError, match='The profile of "Crowd 1" has been removed'):
        operators.simulate()


def test_a_low_profile_brings_the_crowds_height_down(scene):
    add_room(count=12, frames=2)
    for name in ("Child", "Wheelchair"):
        operators.add_crowd(source="Start", goal="Exit", count=6, profile=name)
    agents = simulated().agents
    heights = [agents["height"][agents["crowd"] == key].mean() for key in range(3)]
    assert heights == pytest.approx([1.7, 1.24, 1.39], 0.06)
    with pytest.raises(RuntimeError, match='no profile named "Cat": use one of Adult, Child'):
        operators.add_crowd(profile="Cat")
    assert len(scene.footfall.crowds) == 3


def test_build_floor_uses_the_active_profile_and_keeps_the_others(scene, cuts):
    add_quad("Ground", -5, -5, 5, 5)
    add_box("Beam", -1, -6, 1, 6, 2, 2.2)
    adults = built_floor()
    scene.footfall.profile = "Horse"
    assert floor_of(scene) is None
    assert np.isnan(built_floor().height_at([(0, 0, 0)])).all()
    scene.footfall.profile = "Adult"
    assert (stale(), built_floor(), cuts) == (set(), adults, [1.8, 2.5])
    assert adults.height_at([(0, 0, 0)]) == pytest.approx(0)


def test_links_costs_pins_and_radii_do_not_cut_the_floor_again(scene, cuts):
    settings = scene.footfall
    add_quad("Ground", -5, -5, 5, 5)
    operators.add_area(name="Road")
    operators.add_volume()
    first = built_floor()
    operators.add_link()
    operators.add_pin()
    built_floor()
    settings.links[0].end.location.y = settings.areas[0].cost = 3
    settings.profiles[0].radius = 0.3
    assert built_floor() is not first
    assert built_floor().links.rows["end"][0] + first.world.origin == pytest.approx((2, 3, 0), abs=0.01)
    assert cuts == [1.8]


def test_floors_and_pieces_that_are_out_of_date_are_freed(scene):
    settings, ground = scene.footfall, add_quad("Ground", -5, -5, 5, 5)
    for settings.profile in ("Horse", "Adult"):
        built_floor()
    settings.profiles["Adult"].height = 2
    built_floor()
    assert sorted(piece.settings.height for piece in floor_of(scene).pieces.values()) == [2, 2.5]
    ground.location.x = 1
    built_floor()
    assert (floor_of(scene, settings.profiles["Horse"]), len(floor_of(scene).pieces)) == (None, 1)


def test_each_agent_is_posed_on_the_floor_that_its_crowd_walked_on(scene, monkeypatch, cuts):
    add_room(count=1, frames=4)
    add_object("Gate", location=(5, 2, 0))
    operators.add_crowd(source="Gate", goal="Exit", count=1, profile="Child")
    simulated()
    assert cuts == [1.8, 1.3]
    scene.footfall.crowds[1].profile = "Horse"
    headrooms, pose_agent = [], company.pose_agent
    monkeypatch.setattr(
        company, "pose_agent", lambda *given: headrooms.append(given[2].settings.height) or pose_agent(*given)
    )
    operators.bake()
    assert headrooms == pytest.approx([1.8, 1.3])
