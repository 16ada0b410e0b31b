import pytest
from sets import add_room

from footfall.scene.properties.generated import read_settings, shown
from footfall.scene.read.scenery import read_scenery
from footfall.scene.read.shot import read_shot
from footfall.sim.crowd_settings import CrowdSettings
from footfall.sim.reactions import DEFAULT_PRESET, FRONT, LEFT, PRESETS
from footfall.sim.settings import BodySettings, LayoutSettings, SteeringSettings


def test_defaults_and_both_ends_of_each_range_reach_the_simulation(scene):
    groups = {
        CrowdSettings: scene.footfall.crowds.add(),
        BodySettings: scene.footfall.profiles[0],
        LayoutSettings: scene.footfall.layout,
        SteeringSettings: scene.footfall.steering,
    }
    for record, group in groups.items():
        for name, default, about in record.described():
            assert getattr(read_settings(record, group), name) == pytest.approx(default)
            for beyond, end in () if isinstance(default, str | bool) else ((-1, about.low), (2**31 - 1, about.high)):
                setattr(group, name, beyond)
                assert getattr(read_settings(record, group), name) == pytest.approx(end)


def test_lengths_mean_the_same_metres_under_any_unit_scale(scene):
    crowd = scene.footfall.crowds.add()
    scene.unit_settings.scale_length = 0.01
    assert getattr(crowd, shown(crowd, "personal_space")) == pytest.approx(100 * CrowdSettings.personal_space)
    setattr(crowd, shown(crowd, "speed"), 150)
    assert read_settings(CrowdSettings, crowd).speed == pytest.approx(1.5)
    scene.unit_settings.scale_length = 1
    assert getattr(crowd, shown(crowd, "speed")) == pytest.approx(1.5)


def test_presets_fill_the_table_and_an_edit_makes_it_custom(scene):
    crowd = add_room()
    assert crowd.preset == DEFAULT_PRESET
    for preset, (_, _, table) in PRESETS.items():
        crowd.preset = preset
        assert (crowd.preset, read_shot(scene, read_scenery(scene)).crowds[0].reactions) == (preset, table)
    crowd.react_left[FRONT] = 2.5
    assert (crowd.preset, read_shot(scene, read_scenery(scene)).crowds[0].reactions[LEFT][FRONT]) == ("CUSTOM", 2.5)
