"""Hero rigs in a .blend that is a slice of the people. Each belongs in the slice that has its number."""

from dataclasses import replace

import bpy

from ...sim.progress import Work
from ...sim.slices import Slice
from .. import jobs
from ..promoting.listing import belongings, standing
from ..read.placing import is_skinned

UNSEEN = ("CAMERA", "LIGHT", "LIGHT_PROBE", "EMPTY")  # that other people's pictures may need


def leave_out_other_heroes(scene: bpy.types.Scene, part: Slice) -> Work[None]:
    """Their meshes leave the scene, so this is for a copy of the shot. Rigs stay, as a camera may follow one."""
    if not standing(scene):
        return
    company = (yield from jobs.gather(scene, replace(part, frames=None))).company
    others = company.heroes.keys() & set(company.whole.lives.rows.tolist()).difference(company.lives.rows.tolist())
    names, owned = {company.heroes[row] for row in others}, belongings(scene)
    kept = {thing for name, things in owned.items() if name not in names for thing in things}
    homes = {scene.collection, *scene.collection.children_recursive}
    for name in names:
        rig = scene.objects[name]
        things = {*owned[name], *rig.children_recursive, *(one for one in scene.objects if is_skinned(one, rig))}
        for thing in (thing for thing in things - kept if thing.type not in UNSEEN or thing.instance_collection):
            for home in homes.intersection(thing.users_collection):
                home.objects.unlink(thing)
