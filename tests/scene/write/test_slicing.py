"""A slice shows what the whole shows."""

import bpy
import numpy as np
import pytest
from instanced import seen
from sets import add_behavior, add_box, add_object, add_quad, add_room, simulated

from footfall.scene import jobs
from footfall.scene.export.reading import delivery_of
from footfall.scene.write.baked import AGENT
from footfall.sim.delivery_settings import DeliverySettings
from footfall.sim.progress import finish
from footfall.sim.slices import WHOLE, Share, Slice


def add_comers(scene, **transform):
    """They come and go within the shot, some on the phone."""
    crowd, scene.render.fps = add_room(count=5, frames=130, **transform), 10
    crowd.delay, crowd.entry, crowd.speed = 1, 6, 1.8
    add_behavior("phone", from_the_start=True).share = 0.5
    simulated()


def add_drinkers(scene):
    """Three take turns with one cup."""
    scene.render.fps, scene.frame_end = 5, 200
    add_quad("Hall", -4, -4, 4, 4)
    add_quad("Start", -3, -2, -1.5, 2)
    add_box("Table", 1, -0.25, 1.5, 0.25, z1=0.8)
    add_box("Shelf", 1, 2.5, 1.5, 3, z1=1)
    add_box("Cup", 1.12, -0.03, 1.18, 0.03, 0.8, 0.9)
    add_quad("Corner", -3.5, 3, -2.5, 3.5)
    bpy.ops.footfall.add_crowd(source="Start", goal="Corner", count=1)
    add_behavior("carry", "Cup", put_on=bpy.data.objects["Shelf"])
    bpy.ops.footfall.add_crowd(source="Start", goal="Corner", count=1)
    scene.footfall.crowds[1].delay = 30
    simulated()


def baked(scene, part, mode, moments):
    finish(jobs.bake(scene, part, mode))
    rigs = {thing[AGENT]: thing for thing in scene.objects if AGENT in thing}
    looks = {
        row: (rig.name, [slot.name for slot in rig.children[0].material_slots])
        for row, rig in rigs.items()
        if rig.children
    }
    return looks, {moment: points_at(moment) for moment in moments}


def points_at(moment):
    """By person, in an order of their own. Keyed props are nobody's."""
    found = {agent: np.vstack([points for _, points in kinds.values()]) for agent, kinds in seen(moment).items()}
    return {agent: np.sort(points, axis=0) for agent, points in found.items()}


def compare(scene, mode, spans, agents=None):
    moments = {span: (span[0] - 0.5, span[0], span[len(span) // 2] + 0.25, span[-1] + 0.5) for span in spans}
    looks, whole = baked(scene, WHOLE, mode, [moment for own in moments.values() for moment in own])
    is_chosen = [*Slice(agents=agents).chosen(9), agents is None]
    for span in spans:
        own_looks, part = baked(scene, Slice(span, agents, handles=1), mode, moments[span])
        assert own_looks == {row: looks[row] for row in own_looks}
        for moment, people in part.items():
            wanted = {agent for agent in whole[moment] if is_chosen[agent]}
            assert wanted == (people.keys() if agents is None else people.keys() - {-1})
            for agent in wanted:
                assert np.abs(people[agent] - whole[moment][agent]).max() < 1e-6, (moment, agent)
    return whole


@pytest.mark.parametrize("mode", ["KEYFRAMES", "SKINNED", "INSTANCES"])
def test_frames_and_people_are_those_of_the_whole_in_every_form(scene, mode):
    add_comers(scene)
    whole = compare(scene, mode, [range(1, 5), range(30, 66), range(100, 101)])
    assert len({frozenset(people) for people in whole.values()}) > 3
    compare(scene, mode, [range(60, 71)], (range(1, 2), range(3, 9)))


def test_people_of_crowds_that_are_called_alike_have_one_name_in_every_slice(scene):
    first = add_room(count=2, frames=4)
    bpy.ops.footfall.add_crowd(source=first.source.name, goal=first.goal.name, count=2)
    for crowd, end in zip(scene.footfall.crowds, "AB", strict=True):
        crowd.name = "Passengers of the night train to " + end
    simulated()

    def names(part):
        finish(jobs.bake(scene, part, "KEYFRAMES"))
        return {thing[AGENT]: thing.name for thing in scene.objects if AGENT in thing}

    whole, last = names(WHOLE), names(Slice(agents=(range(2, 4),)))
    assert len(last) == 2 and last.items() <= whole.items()


def test_each_person_has_one_automatic_form_in_every_slice(scene):
    scene.camera = add_object("Camera", bpy.data.cameras.new("Camera"), location=(-9, 0, 1.6))
    scene.camera.rotation_euler = np.pi / 2, 0, -np.pi / 2
    add_comers(scene)
    scene.footfall.bake.rig_size, scene.footfall.bake.skin_size = 1.1, 0.98

    def forms(part):
        finish(jobs.bake(scene, part, "AUTOMATIC"))
        return {thing[AGENT]: thing.type for thing in scene.objects if AGENT in thing}

    whole = forms(WHOLE)
    assert len(set(whole.values())) == 2 and len(whole) < 5
    assert forms(Slice(range(70, 75))).items() <= whole.items()
    compare(scene, "AUTOMATIC", [range(30, 36), range(70, 75)])
    compare(scene, "AUTOMATIC", [range(60, 65)], (range(1, 2), range(3, 9)))


@pytest.mark.parametrize("reduction", [0, 0.02])
def test_so_they_are_far_from_the_origin_at_any_key_error(scene, reduction):
    scene.footfall.bake.reduction = reduction
    add_comers(scene, location=(1998, 0, 0), rotation_euler=(0, 0, np.pi))
    compare(scene, "KEYFRAMES", [range(70, 80)])


@pytest.mark.parametrize("mode", ["KEYFRAMES", "INSTANCES"])
def test_a_prop_is_where_someone_outside_the_slice_has_left_it(scene, mode):
    add_drinkers(scene)
    whole = compare(scene, mode, [range(2, 4), range(25, 35), range(135, 140), range(160, 165)])
    assert set(whole[135]) == {-1} and whole[135][-1][0, 1] > 2
    assert baked(scene, Slice(agents=Share(2, 2)), mode, [135])[1] == {135: {}}
    assert scene.objects["Cup"].hide_render


def delivered(scene, part):
    company = finish(jobs.gather(scene, part)).company
    delivery = finish(delivery_of(company, DeliverySettings())).delivery
    found = {}
    for person in delivery.people:
        node, bones = person.motion()
        frames = range(person.first, person.last + 1)
        found |= {(person.name, person.number, frame): values((node, *bones), frame - person.first) for frame in frames}
    for item in delivery.items():
        for frame in range(delivery.first, delivery.last + 1):
            if item.is_shown[row := np.clip(frame - item.first, 0, len(item.is_shown) - 1)]:
                found[item.name, None, frame] = values([item.track], row)
    return found


def values(tracks, row):
    """A quaternion and its negative are one turn."""
    rows = [[each[min(row, len(each) - 1)] for each in track] for track in tracks]
    return np.concatenate([np.r_[offset, np.outer(turn, turn).ravel(), scale] for offset, turn, scale in rows])


def add_hero_drinker(scene):
    """Who leaves the cup on the shelf and goes."""
    add_drinkers(scene)
    bpy.ops.footfall.bake()
    bpy.ops.footfall.pick_people(agents="0")
    bpy.ops.footfall.promote()


@pytest.mark.parametrize("add", [add_comers, add_drinkers, add_hero_drinker])
def test_an_exports_shares_add_up_to_the_whole(scene, add):
    add(scene)
    whole, joined = delivered(scene, WHOLE), {}
    for number in range(1, 8):
        joined |= delivered(scene, Slice(Share(number, 7)))
    assert joined.keys() == whole.keys()
    assert max(np.abs(joined[key] - whole[key]).max() for key in whole) < 2e-5
