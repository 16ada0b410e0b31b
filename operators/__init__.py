"""The operators: each polls with a reason, calls one function and reports."""

import bpy

from . import (
    areas,
    behaviors,
    casts,
    characters,
    check,
    clips,
    crowds,
    demo,
    export,
    floor,
    following,
    inspector,
    links,
    nodes,
    pins,
    pointing,
    profiles,
    shot,
    texts,
    wardrobes,
    workbench,
)

_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (
        floor.FOOTFALL_OT_build_floor,
        floor.FOOTFALL_OT_mark,
        profiles.FOOTFALL_OT_add_profile,
        profiles.FOOTFALL_OT_duplicate_profile,
        profiles.FOOTFALL_OT_remove_profile,
        areas.FOOTFALL_OT_add_area,
        areas.FOOTFALL_OT_remove_area,
        areas.FOOTFALL_OT_assign_area,
        areas.FOOTFALL_OT_add_volume,
        links.FOOTFALL_OT_add_link,
        links.FOOTFALL_OT_remove_link,
        pins.FOOTFALL_OT_add_pin,
        pins.FOOTFALL_OT_remove_pin,
        pins.FOOTFALL_OT_clear_pins,
        check.FOOTFALL_OT_check,
        characters.FOOTFALL_OT_add_character,
        characters.FOOTFALL_OT_remove_character,
        characters.FOOTFALL_OT_detect_bones,
        characters.FOOTFALL_OT_turn_character,
        crowds.FOOTFALL_OT_add_crowd,
        crowds.FOOTFALL_OT_duplicate_crowd,
        crowds.FOOTFALL_OT_remove_crowd,
        behaviors.FOOTFALL_OT_add_behavior,
        behaviors.FOOTFALL_OT_remove_behavior,
        behaviors.FOOTFALL_OT_move_behavior,
        behaviors.FOOTFALL_OT_reset_behavior,
        texts.FOOTFALL_OT_new_behavior,
        texts.FOOTFALL_OT_open_text,
        texts.FOOTFALL_OT_check_behaviors,
        texts.FOOTFALL_OT_go_to_line,
        *nodes.CLASSES,
        clips.FOOTFALL_OT_add_clip,
        clips.FOOTFALL_OT_import_clips,
        clips.FOOTFALL_OT_remove_clip,
        clips.FOOTFALL_OT_analyze_clip,
        clips.FOOTFALL_OT_give_clips,
        clips.FOOTFALL_OT_show_clip,
        clips.FOOTFALL_OT_add_contact,
        clips.FOOTFALL_OT_remove_contact,
        casts.FOOTFALL_OT_add_to_cast,
        casts.FOOTFALL_OT_remove_from_cast,
        casts.FOOTFALL_OT_put_away_characters,
        casts.FOOTFALL_OT_line_up,
        casts.FOOTFALL_OT_clear_line_up,
        casts.FOOTFALL_OT_save_cast,
        casts.FOOTFALL_OT_use_cast,
        wardrobes.FOOTFALL_OT_add_to_wardrobe,
        wardrobes.FOOTFALL_OT_remove_from_wardrobe,
        wardrobes.FOOTFALL_OT_find_alternatives,
        demo.FOOTFALL_OT_add_demo,
        shot.FOOTFALL_OT_simulate,
        shot.FOOTFALL_OT_clear_simulation,
        shot.FOOTFALL_OT_bake,
        shot.FOOTFALL_OT_clear_bake,
        shot.FOOTFALL_OT_export,
        inspector.FOOTFALL_OT_pick_agent,
        inspector.FOOTFALL_OT_next_agent,
        inspector.FOOTFALL_OT_clear_agent,
        inspector.FOOTFALL_OT_frame_agent,
        inspector.FOOTFALL_OT_next_change,
        inspector.FOOTFALL_OT_toggle_timeline,
        export.FOOTFALL_OT_export_floor,
        export.FOOTFALL_OT_make_floor_mesh,
        workbench.FOOTFALL_OT_open_workbench,
        workbench.FOOTFALL_OT_step_storey,
        workbench.FOOTFALL_OT_pin_island,
        workbench.FOOTFALL_OT_select_blamed,
        pointing.FOOTFALL_OT_click_tool,
        workbench.FOOTFALL_OT_probe_nearest,
        pointing.FOOTFALL_OT_place_probe,
    )
)


def register() -> None:
    _register_classes()
    following.register()


def unregister() -> None:
    pointing.Pointer.put_down()
    following.unregister()
    _unregister_classes()
