"""All that a .blend keeps for Footfall: `Scene.footfall`, and the `footfall_mark` and `footfall_area` of other data."""

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, IntProperty, PointerProperty, StringProperty

from ...sim.bake_settings import BakeSettings
from ...sim.entry_settings import PrerollSettings
from ...sim.profiles import PROFILES
from ...sim.settings import ExportSettings, LayoutSettings, SteeringSettings
from ...sim.threads import MOST_THREADS
from . import classed, device, informed
from .area import FootfallArea
from .behavior import FootfallBehavior, FootfallNeededText, FootfallParameters
from .cast import CAST_CLASSES
from .character import SIDES, FootfallBones, FootfallCharacter
from .clip import FootfallClip, FootfallContact, highlight_own_clip
from .crowd import FootfallCrowd
from .delivery import FootfallDelivery
from .edit import FootfallEdit, select_handle
from .entrance import FootfallBurst, FootfallEntrance
from .generated import EDITABLE, properties_for
from .goal import GOAL_CLASSES
from .hero import FootfallHero
from .hero_rig import FootfallHeroRig
from .inspector import FootfallInspector
from .link import FootfallLink, FootfallPin
from .marks import FootfallLinkedArea, FootfallLinkedMark, area_property, mark_property
from .measure import FootfallGauge, FootfallMeasure
from .parties import FootfallParties
from .pasture import PASTURE_CLASSES, FootfallPasture
from .placement import FootfallPlacement
from .profile import FIRST_KEY, FootfallProfile, fill_profiles, profile_menu
from .saved_cast import FootfallSavedCast
from .take import FootfallTake
from .team import FootfallTeam
from .workbench import FootfallWorkbench

_MARKED = (bpy.types.Object, bpy.types.Collection)
_WITH_AREA = (*_MARKED, bpy.types.Material)


def _active_key(settings: bpy.types.PropertyGroup) -> int:
    keys = [entry.key for entry in settings.profile_list] or range(FIRST_KEY, FIRST_KEY + len(PROFILES))
    return keys[min(settings.active_profile, len(keys) - 1)]


def _activate(settings: bpy.types.PropertyGroup, key: int) -> None:
    settings.active_profile = [entry.key for entry in settings.profiles].index(key)


class FootfallLayout(bpy.types.PropertyGroup):
    __annotations__ = properties_for(LayoutSettings)


class FootfallExport(bpy.types.PropertyGroup):
    __annotations__ = properties_for(ExportSettings)


class FootfallBake(bpy.types.PropertyGroup):
    __annotations__ = properties_for(BakeSettings)


class FootfallSteering(bpy.types.PropertyGroup):
    __annotations__ = properties_for(SteeringSettings)


class FootfallCheckResult(bpy.types.PropertyGroup):
    __annotations__ = {
        "passed": BoolProperty(name="Passed", options=set()),
        "detail": StringProperty(name="Detail", description="The route's measures, or why it fails"),
    }


class FootfallScene(bpy.types.PropertyGroup):
    __annotations__ = {
        "profile_list": CollectionProperty(type=FootfallProfile),
        "active_profile": IntProperty(name="Active Profile", min=0, **EDITABLE),
        "profile": profile_menu("Profile", "Body whose floor is built and shown", get=_active_key, set=_activate),
        "areas": CollectionProperty(type=FootfallArea),
        "active_area": IntProperty(name="Active Area", min=0, options=set()),
        "links": CollectionProperty(type=FootfallLink),
        "active_link": IntProperty(name="Active Link", min=0, options=set()),
        "pins": CollectionProperty(type=FootfallPin),
        "active_pin": IntProperty(name="Active Pin", min=0, options=set()),
        "layout": PointerProperty(type=FootfallLayout),
        "export": PointerProperty(type=FootfallExport),
        "bake": PointerProperty(type=FootfallBake),
        "delivery": PointerProperty(type=FootfallDelivery),
        "workbench": PointerProperty(type=FootfallWorkbench),
        "inspector": PointerProperty(type=FootfallInspector),
        "measure": PointerProperty(type=FootfallMeasure),
        "gauges": CollectionProperty(type=FootfallGauge),
        "active_gauge": IntProperty(name="Active Line or Area", min=0, options=set()),
        "pasture": PointerProperty(type=FootfallPasture),
        "steering": PointerProperty(type=FootfallSteering),
        **properties_for(PrerollSettings),
        "characters": CollectionProperty(type=FootfallCharacter),
        "active_character": IntProperty(name="Active Character", min=0, options=set(), update=highlight_own_clip),
        "clips": CollectionProperty(type=FootfallClip),
        "active_clip": IntProperty(name="Active Clip", min=0, options=set()),
        "characters_added": IntProperty(description="How many there have been, which gives keys", options={"HIDDEN"}),
        "crowds": CollectionProperty(type=FootfallCrowd),
        "active_crowd": IntProperty(name="Active Crowd", min=0, options=set()),
        "takes": CollectionProperty(type=FootfallTake),
        "active_take": IntProperty(name="Active Take", min=0, options=set()),
        "hero_rigs": CollectionProperty(type=FootfallHeroRig),
        "active_hero_rig": IntProperty(name="Active Hero Rig", min=0, options=set()),
        "edits": CollectionProperty(type=FootfallEdit),
        "active_edit": IntProperty(name="Active Edit", min=0, options=set(), update=select_handle),
        "picked": StringProperty(description="The picked people: crowds' keys and ordinals", options={"HIDDEN"}),
        "check_results": CollectionProperty(type=FootfallCheckResult),
        "active_check_result": IntProperty(name="Active Result", min=0, options=set()),
        "check_summary": StringProperty(description="How the last check went", options={"HIDDEN"}),
        "check_digest": StringProperty(description="Digest of all that the last check tried", options={"HIDDEN"}),
        "linked_marks": CollectionProperty(type=FootfallLinkedMark),
        "linked_areas": CollectionProperty(type=FootfallLinkedArea),
        "show_floor": BoolProperty(
            name="Show Floor", description="Draw the floor and its edges in the viewport", default=True, options=set()
        ),
        "show_cells": BoolProperty(
            name="Show Cells",
            description="Draw the simulated pasture's cells as they are on the first frame, with its water and places",
            options=set(),
        ),
        "show_slots": BoolProperty(
            name="Show Slots",
            description="Draw the slots that were found, while an informed object is active",
            default=True,
            options=set(),
        ),
        "bones_side": EnumProperty(name="Side", description="Side whose bones are listed", items=SIDES, options=set()),
        "show_bones": BoolProperty(
            name="Show Bones", description="Draw the active character's parts over its armature", options=set()
        ),
        "threads": IntProperty(
            name="Threads",
            description="Threads that simulate; at 0, one for each core. The result is the same on any number",
            min=0,
            max=MOST_THREADS,
            options=set(),
        ),
        "show_preview": BoolProperty(
            name="Show Preview",
            description="Draw the simulation as simple figures, until it is baked",
            default=True,
            options=set(),
        ),
        "next_key": IntProperty(description="Key of the next crowd", options={"HIDDEN"}),
        "next_profile_key": IntProperty(
            description="Key of the next profile", default=FIRST_KEY + len(PROFILES), options={"HIDDEN"}
        ),
        "simulation": PointerProperty(type=bpy.types.Text, description="Holds the recording", options={"HIDDEN"}),
        "baked_stamp": StringProperty(description="Stamp of the simulation that was baked", options={"HIDDEN"}),
        "baked_digest": StringProperty(description="Digest of what else the bake was made from", options={"HIDDEN"}),
        "saved_digest": StringProperty(description="Digest of the set when the file was saved", options={"HIDDEN"}),
    }

    @property
    def profiles(self) -> bpy.types.bpy_prop_collection:
        """The list, never empty. Drawing may not write, so a panel looks at `profile_list` first."""
        if not self.profile_list:
            fill_profiles(self.profile_list)
        return self.profile_list


_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (
        FootfallProfile,
        FootfallArea,
        FootfallHero,
        FootfallHeroRig,
        FootfallParties,
        FootfallTeam,
        FootfallLink,
        FootfallPin,
        FootfallLayout,
        FootfallExport,
        FootfallBake,
        FootfallDelivery,
        FootfallSteering,
        FootfallWorkbench,
        FootfallInspector,
        FootfallGauge,
        FootfallMeasure,
        FootfallParameters,
        FootfallNeededText,
        FootfallBehavior,
        *CAST_CLASSES,
        FootfallBones,
        FootfallCharacter,
        FootfallContact,
        FootfallClip,
        FootfallPlacement,
        FootfallBurst,
        FootfallEntrance,
        *GOAL_CLASSES,
        *PASTURE_CLASSES,
        FootfallCrowd,
        FootfallEdit,
        FootfallLinkedMark,
        FootfallLinkedArea,
        FootfallCheckResult,
        FootfallSavedCast,
        FootfallTake,
        FootfallScene,
    )
)


def register() -> None:
    _register_classes()
    bpy.types.Scene.footfall = PointerProperty(type=FootfallScene)
    bpy.types.Collection.footfall = PointerProperty(type=FootfallSavedCast)
    bpy.types.Object.footfall_hero = PointerProperty(type=FootfallHero)
    for kind in _MARKED:
        kind.footfall_mark = mark_property()
    for kind in _WITH_AREA:
        kind.footfall_area = area_property()
    informed.register()
    classed.register()
    device.register()


def unregister() -> None:
    device.unregister()
    classed.unregister()
    informed.unregister()
    for kind in _WITH_AREA:
        del kind.footfall_area
    for kind in _MARKED:
        del kind.footfall_mark
    del bpy.types.Object.footfall_hero
    del bpy.types.Scene.footfall, bpy.types.Collection.footfall
    _unregister_classes()
