"""The parts of a body are found from its shape, whatever its proportions, names, order and orientation."""

import numpy as np
import pytest
from rigging import Bone, as_rig, beast, biped, mixamo_name, renamed

from footfall.sim.fitting.detect import detect
from footfall.sim.rigs.quaternions import AHEAD, about, normalized, to_matrices

EXTRAS = ("root", "ends", "ik", "eyes", "tail", "ears", "wings", "skirt", "hair")


def expected(plan):
    """The plans name bones for their parts."""
    names = [bone.name for bone in plan]
    bones = {"hips": "hips", "head": "head", "chest": [name for name in names if name.startswith("spine")][-1]}
    limbs = ("thigh", "shin", "foot", "toe")
    for part in (*limbs, *(f"front_{part}" for part in limbs), "shoulder", "upper_arm", "forearm", "hand", "thumb1"):
        for side, suffix in (("left", ".L"), ("right", ".R")):
            if part + suffix in names:
                bones[f"{part.rstrip('1')}_{side}"] = part + suffix
    return bones


def scrambled(plan, random, is_bare):
    """With numbers for names, in any order, anywhere, and of any size. Also gives each number's name."""
    parents = {bone.name: bone.parent for bone in plan}

    def depth(name):
        return 1 + depth(parents[name]) if name else 0

    plan = sorted(plan, key=lambda bone: depth(bone.name) + random.random())
    numbers = {bone.name: f"b{number}" for bone, number in zip(plan, random.permutation(len(plan)), strict=True)}
    matrix = np.eye(4)
    matrix[:3] = (
        10 ** random.uniform(-3, 3) * np.c_[to_matrices(normalized(random.normal(size=4))), random.normal(size=3)]
    )
    return as_rig(renamed(plan, numbers.get), matrix, is_bare), {number: name for name, number in numbers.items()}


def found(plan, random, is_bare=False):
    rig, names = scrambled(plan, random, is_bare)
    bones = detect(rig).bones
    return {part: names[number] for part, number in bones.items() if not part.startswith(("eye", "lid"))}


def any_biped(random):
    twist = random.choice(["", "", "beside", "chain"])
    plan = biped(
        droop=random.uniform(-10, 75),
        elbow=random.uniform(0, 40),
        knee=random.uniform(0, 35),
        splay=random.uniform(0, 15),
        legs=random.uniform(0.55, 1.3),
        arms=random.uniform(0.7, 1.25),
        wide=random.uniform(0.8, 1.5),
        spine=random.integers(1, 6),
        neck=random.integers(0, 3),
        fingers=random.integers(0, 5),
        shoulders=random.random() < 0.7,
        hands=random.random() < 0.8 or bool(twist),
        toes=random.random() < 0.7,
        twist=twist,
        extras=[extra for extra in EXTRAS if random.random() < 0.25],
    )
    return [bone._replace(head=bone.head + random.normal(0, 0.001, 3)) for bone in plan]


def any_beast(random):
    shape = {"long": random.uniform(0.7, 1.6), "tall": random.uniform(0.5, 1.3), "tail": random.integers(0, 7)}
    return beast(joints=random.choice([3, 5]), ears=random.random() < 0.6, **shape)


@pytest.mark.parametrize("seed", range(30))
def test_any_biped_is_found_by_its_shape_alone(seed):
    random = np.random.default_rng(seed)
    plan = any_biped(random)
    assert found(plan, random) == expected(plan)


@pytest.mark.parametrize("seed", range(12))
def test_any_quadruped_is_found_by_its_shape_alone(seed):
    random = np.random.default_rng(seed)
    plan = any_beast(random)
    bones, wanted = found(plan, random), expected(plan)
    for part in (part for part in wanted if "shin" in part):
        assert bones.pop(part) in (wanted[part], wanted[part].replace("shin", "cannon"))
    assert bones == {part: name for part, name in wanted.items() if "shin" not in part}


@pytest.mark.parametrize("is_bare", [False, True])
def test_names_that_mislead_lose_to_the_shape(is_bare):
    swaps = {"thigh": "upper_arm", "shin": "forearm", "foot": "hand", "head": "hips", "L": "R"}
    swaps |= {new: old for old, new in swaps.items()}

    def lie(name):
        return mixamo_name(".".join(swaps.get(word, word) for word in name.split(".")))

    plan = biped(droop=40, knee=6)
    assert detect(as_rig(renamed(plan, lie), is_bare=is_bare)).bones == {
        part: lie(name) for part, name in expected(plan).items()
    }


@pytest.mark.parametrize("lost", ["toe.L", "shoulder.R", "thumb3.L"])
def test_a_bone_that_one_side_lacks_is_left_out(lost):
    plan = biped()
    parent = next(bone.parent for bone in plan if bone.name == lost)
    plan = [bone._replace(parent=parent) if bone.parent == lost else bone for bone in plan if bone.name != lost]
    assert found(plan, np.random.default_rng(0)) == expected(plan)


@pytest.mark.parametrize("parent", ["root", ""])
@pytest.mark.parametrize("is_bare", [False, True])
def test_loose_feet_are_joined_to_their_legs(parent, is_bare):
    plan = [bone._replace(parent=parent) if "foot" in bone.name else bone for bone in biped(extras=("root",))]
    assert detect(as_rig(plan, is_bare=is_bare)).bones == expected(plan)


def test_eyes_and_lids_are_found_without_names():
    rig, names = scrambled(biped(extras=("eyes", "ears", "hair")), np.random.default_rng(1), is_bare=False)
    bones = detect(rig).bones
    parts = ("eye_left", "eye_right", "lid_left", "lid_right")
    assert [names[bones[part]] for part in parts] == ["eye.L", "eye.R", "lid.L", "lid.R"]


def test_a_snake_has_no_legs():
    plan = [Bone(f"b{k}", f"b{k - 1}" * (k > 0), (0, k, 0), (0, k + 1, 0), 0.2) for k in range(8)]
    assert detect(as_rig(plan)).bones == {}


def test_the_user_can_say_how_many_legs_there_are():
    assert not detect(as_rig(beast()), is_quadruped=False).is_quadruped
    assert detect(as_rig(biped(droop=80)), is_quadruped=True).bones["front_foot_left"]


def both(name, parent, head, tail, girth=0.01):
    """A bone on each side. A # in a name stands for the side."""
    return [
        Bone(
            name.replace("#", side), parent.replace("#", side), np.multiply(head, flip), np.multiply(tail, flip), girth
        )
        for side, flip in ((".L", (1, 1, 1)), (".R", (-1, 1, 1)))
    ]


def put_under(plan, added, *starts):
    """`added` become the parents of the bones whose names begin with `starts`."""
    parents = {bone.name[-2:]: bone.name for bone in added}
    return added + [
        bone._replace(parent=parents[bone.name[-2:]]) if bone.name.startswith(starts) else bone for bone in plan
    ]


HABITS = {
    "hip bones": lambda plan: put_under(plan, both("hip#", "hips", (0, 0, 0.97), (0.1, 0, 0.92)), "thigh."),
    "hip sockets": lambda plan: put_under(plan, both("hip#", "hips", (0.07, 0, 0.98), (0.1, 0, 0.92)), "thigh."),
    "short thigh twist": lambda plan: put_under(plan, both("t#", "thigh#", (0.1, 0, 0.83), (0.1, 0, 0.5)), "shin."),
    "breasts": lambda plan: plan + both("breast#", "spine3", (0.08, -0.05, 1.35), (0.1, -0.2, 1.33), 0.06),
    "elbow helpers": lambda plan: plan + both("elbow#", "forearm#", (0.48, 0, 1.43), (0.48, 0.05, 1.43)),
    "heels": lambda plan: plan + both("heel#", "foot#", (0.1, 0.05, 0.01), (0.1, 0.06, 0.01), 0.005),
    "toes": lambda plan: plan
    + [bone for x in (0.08, 0.1, 0.12) for bone in both(f"{x}#", "toe#", (x, -0.16, 0.02), (x, -0.2, 0.02))],
    "palm": lambda plan: put_under(plan, both("palm#", "hand#", (0.76, 0, 1.43), (0.83, -0.03, 1.43)), "index1"),
    "holsters": lambda plan: plan + both("holster#", "thigh#", (0.2, 0, 0.8), (0.2, 0, 0.4), 0.04),
    "long coat": lambda plan: plan
    + both("coat1#", "hips", (0.15, 0.1, 0.97), (0.2, 0.15, 0.55))
    + both("coat2#", "coat1#", (0.2, 0.15, 0.55), (0.25, 0.2, 0.12)),
    "pigtails": lambda plan: plan
    + both("p1#", "head", (0.1, 0.05, 1.75), (0.25, 0.05, 1.45), 0.04)
    + both("p2#", "p1#", (0.25, 0.05, 1.45), (0.3, 0.05, 1.15), 0.04)
    + both("p3#", "p2#", (0.3, 0.05, 1.15), (0.3, 0.05, 1), 0.04),
    "pack": lambda plan: [*plan, Bone("pack", "spine3", (0, 0.25, 1.4), (0, 0.3, 2.1), 0.15)],
}  # fmt: skip


@pytest.mark.parametrize("habit", HABITS)
def test_the_bones_that_riggers_add_are_told_from_the_body(habit):
    plan = HABITS[habit](biped())
    assert found(plan, np.random.default_rng(0)) == expected(plan)


def test_a_winged_quadruped_walks_on_its_legs():
    wings = both("wing1#", "spine3", (0.1, -0.4, 1.4), (1.2, -0.3, 1.9)) + both(
        "wing2#", "wing1#", (1.2, -0.3, 1.9), (2.6, 0.2, 1.6)
    )
    plan = beast(joints=3) + wings
    assert found(plan, np.random.default_rng(0)) == expected(plan)


@pytest.mark.parametrize("seed", range(20))
def test_a_huge_head_and_weapons_on_bones_of_their_own_are_no_arms(seed):
    random = np.random.default_rng(seed)
    shape = {"legs": random.uniform(0.3, 0.9), "arms": random.uniform(0.6, 1.2), "shoulders": random.random() < 0.5}
    plan, size = biped(neck=0, fingers=0, **shape), random.uniform(0.3, 1.1)
    at = {bone.name: bone for bone in plan}
    head = at["head"]._replace(tail=np.add(at["head"].head, (0, 0, size)), girth=0.45 * size)
    grip = np.array(at["hand.R"].tail)
    sword = Bone("sword", "hand.R", grip, grip + 0.4 * random.normal(size=3), 0.03)
    plan = [*(head if bone.name == "head" else bone for bone in plan), sword]
    assert found(plan, random) == expected(plan)


def test_an_end_bone_that_has_the_skin_of_the_skull_is_not_the_head():
    plan = biped(extras=("ends",))
    x, y, z = next(bone.head for bone in plan if bone.name == "head_end")
    skull = (x - 0.15, y - 0.15, z - 0.15), (x + 0.15, y + 0.15, z - 0.01)
    plan = [bone._replace(box=skull) if bone.name == "head_end" else bone for bone in plan]
    assert found(plan, np.random.default_rng(0))["head"] == "head"


def test_a_staff_that_is_skinned_to_a_bone_in_the_hand_is_no_digit():
    plan = biped(droop=45)
    grip = next(bone.tail for bone in plan if bone.name == "hand.R")
    plan.append(Bone("staff", "hand.R", grip, grip * (1, 1, 0), 0.02))
    assert found(plan, np.random.default_rng(0)) == expected(plan)


def test_a_biped_with_a_level_trunk_has_its_arms_and_its_head():
    plan, tip = biped(droop=45, arms=0.5), to_matrices(about(AHEAD, 1.4))
    waist, legs = np.array(plan[0].head), ("thigh", "shin", "foot", "toe")

    def tipped(bone):
        return bone._replace(head=waist + tip @ (bone.head - waist), tail=waist + tip @ (bone.tail - waist))

    plan = [bone if bone.name.startswith(legs) else tipped(bone) for bone in plan]
    assert found(plan, np.random.default_rng(0)) == expected(plan)
