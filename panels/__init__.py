"""The sidebar and the viewport overlay. They only draw."""

import bpy

from . import (
    areas,
    bake,
    behaviors,
    casts,
    characters,
    check,
    classes,
    clips,
    crowds,
    delivery,
    devices,
    edits,
    entrances,
    export,
    floor,
    goals,
    groups,
    herds,
    hero_rigs,
    informed,
    inspector,
    islands,
    links,
    measure,
    moving,
    nodes,
    overlay,
    pastures,
    problems,
    profiles,
    shot,
    takes,
    texts,
    topics,
    workbench,
)
from .viewport import handles

_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (
        floor.FOOTFALL_PT_floor,
        floor.FOOTFALL_PT_marks,
        groups.FOOTFALL_PT_heroes,
        moving.FOOTFALL_PT_moving,
        devices.FOOTFALL_PT_devices,
        floor.FOOTFALL_PT_navigation,
        profiles.FOOTFALL_UL_profiles,
        profiles.FOOTFALL_PT_profiles,
        areas.FOOTFALL_UL_areas,
        areas.FOOTFALL_PT_areas,
        links.FOOTFALL_UL_links,
        links.FOOTFALL_PT_links,
        islands.FOOTFALL_UL_pins,
        islands.FOOTFALL_PT_islands,
        check.FOOTFALL_UL_check_results,
        check.FOOTFALL_PT_check,
        export.FOOTFALL_PT_export,
        workbench.FOOTFALL_PT_workbench,
        workbench.FOOTFALL_PT_probe,
        workbench.FOOTFALL_PT_why_not,
        characters.FOOTFALL_UL_characters,
        characters.FOOTFALL_PT_characters,
        characters.FOOTFALL_PT_bones,
        clips.FOOTFALL_UL_clips,
        clips.FOOTFALL_UL_contacts,
        clips.FOOTFALL_PT_clips,
        clips.FOOTFALL_PT_contacts,
        clips.FOOTFALL_PT_clip_source,
        crowds.FOOTFALL_UL_crowds,
        crowds.FOOTFALL_MT_add_crowd,
        crowds.FOOTFALL_PT_crowds,
        entrances.FOOTFALL_UL_bursts,
        entrances.FOOTFALL_PT_entrances,
        casts.FOOTFALL_UL_actors,
        casts.FOOTFALL_MT_add_to_cast,
        casts.FOOTFALL_MT_use_cast,
        casts.FOOTFALL_PT_cast,
        casts.FOOTFALL_PT_team,
        casts.FOOTFALL_UL_groups,
        casts.FOOTFALL_PT_parts,
        casts.FOOTFALL_UL_colors,
        casts.FOOTFALL_PT_colors,
        groups.FOOTFALL_PT_parties,
        herds.FOOTFALL_PT_herd,
        topics.FOOTFALL_MT_add_behavior,
        behaviors.FOOTFALL_UL_behaviors,
        behaviors.FOOTFALL_PT_behaviors,
        behaviors.FOOTFALL_PT_machine,
        texts.FOOTFALL_PT_text,
        informed.FOOTFALL_MT_offer,
        informed.FOOTFALL_PT_informed,
        *goals.CLASSES,
        *classes.CLASSES,
        crowds.FOOTFALL_PT_crowd_settings,
        crowds.FOOTFALL_PT_reactions,
        *pastures.CLASSES,
        shot.FOOTFALL_PT_simulate,
        problems.FOOTFALL_PT_problems,
        *takes.CLASSES,
        shot.FOOTFALL_PT_steering,
        *edits.CLASSES,
        *hero_rigs.CLASSES,
        bake.FOOTFALL_PT_bake,
        delivery.FOOTFALL_PT_delivery,
        inspector.FOOTFALL_PT_agent,
        *measure.CLASSES,
        handles.FOOTFALL_GT_probe_end,
        handles.FOOTFALL_GGT_probe,
    )
)


def register() -> None:
    _register_classes()
    bpy.types.TOPBAR_MT_file_export.append(delivery.export_menu_entries)
    bpy.types.TOPBAR_MT_file_export.append(export.export_menu_entry)
    overlay.register()
    nodes.register()


def unregister() -> None:
    nodes.unregister()
    overlay.unregister()
    bpy.types.TOPBAR_MT_file_export.remove(delivery.export_menu_entries)
    bpy.types.TOPBAR_MT_file_export.remove(export.export_menu_entry)
    _unregister_classes()
