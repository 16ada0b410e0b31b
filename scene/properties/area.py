"""One area in a scene's list.

Objects, collections and materials know an area by its name, which means the same when they go to another file.
"""

from collections.abc import Iterable

import bpy
from bpy.props import EnumProperty, FloatVectorProperty, StringProperty

from ...sim.settings import AreaSettings
from .generated import EDITABLE, properties_for
from .lists import Entry, free_name, named_in
from .marks import holders_of, set_area

ACCESS = (
    ("EVERYONE", "Everyone", "Every profile may walk on it"),
    ("ONLY", "Only", "Only the ticked profiles may walk on it"),
    ("EXCEPT", "All But", "Every profile but the ticked ones may walk on it"),
)


def is_barred(area: Entry, profile: Entry) -> bool:
    return area.access != "EVERYONE" and (profile.key in area.profile_keys) == (area.access == "EXCEPT")


def _named(area: Entry, context: bpy.types.Context) -> None:
    """Scenes share objects, so an area is renamed in every scene that has it."""
    old = area.assigned_name
    if old and area.name == old:
        return
    others = [other for scene in bpy.data.scenes for other in scene.footfall.areas if other != area]
    twins = [area, *(other for other in others if old and other.name == old and other.id_data.is_editable)]
    scenes = {twin.id_data for twin in twins}
    taken = {other.name for other in others if other.id_data in scenes and other not in twins}
    name = free_name(area.name.strip() or "Area", taken)
    for scene in scenes if old else ():
        for target in holders_of(scene, old):
            set_area(scene, target, name)
    for twin in twins:
        twin.assigned_name = name
        twin.name = name


class FootfallArea(bpy.types.PropertyGroup):
    __annotations__ = {
        "name": StringProperty(name="Name", description="Name of the area", update=_named),
        "assigned_name": StringProperty(description="Name that its objects and materials hold", options={"HIDDEN"}),
        "color": FloatVectorProperty(
            name="Color",
            description="Color of the area in the viewport",
            subtype="COLOR_GAMMA",
            default=(0.9, 0.6, 0.1),
            min=0,
            max=1,
            options=set(),
        ),
        "access": EnumProperty(name="Access", description="Who may walk on it", items=ACCESS, **EDITABLE),
        "listed": StringProperty(description="Keys of the profiles that Access names", **EDITABLE),
        **properties_for(AreaSettings, unclamped=("cost",)),
    }

    @property
    def profile_keys(self) -> frozenset[int]:
        return frozenset(int(word) for word in self.listed.split() if word.isdecimal())

    @profile_keys.setter
    def profile_keys(self, keys: Iterable[int]) -> None:
        self.listed = " ".join(map(str, sorted(keys)))

    @property
    def profiles(self) -> frozenset[str]:
        """The names of the profiles that Access speaks of."""
        return frozenset(entry.name for entry in self.id_data.footfall.profiles if entry.key in self.profile_keys)

    @profiles.setter
    def profiles(self, names: Iterable[str]) -> None:
        self.profile_keys = {named_in(self.id_data, "profile", name).key for name in names}
