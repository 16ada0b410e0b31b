"""What the active object is to people with goals, and the places that they find in the scene."""

import bpy

from ..scene.classing import givable, relations_for
from ..scene.properties.fields import title_of
from ..scene.read.classes import class_mistake, classes, is_ours
from ..scene.read.minds import flaws_of, values_of
from ..scene.reasoning import PLACES
from ..sim.bcool.classes import Kind, read_classes
from .crowds import WalkersSubpanel
from .floor import selection_of
from .topics import MENU_ROWS, OWN_TOPIC
from .widgets import job_row, labeled, mistakes, paragraph, stale_badge

_MOST_NOTES = 4
_HINT = "Select an object to tell people with goals what it is: a glass, a tap, a seat, a door or a key"


def _subject(context: bpy.types.Context) -> bpy.types.Object | None:
    return context.object if context.object and not is_ours(context.object) else None


class FOOTFALL_MT_set_class(bpy.types.Menu):
    bl_label = "Class"
    bl_description = "What the selected objects are to people with goals"
    bl_options = {"SEARCH_ON_KEY_PRESS"}  # noqa: RUF012

    def draw(self, context: bpy.types.Context) -> None:
        row, name, built_in = (
            self.layout.row(),
            selection_of(context)[1] if context.object else "",
            read_classes(()).kinds,
        )
        for topic, is_built_in in (("Built In", True), (OWN_TOPIC, False)):
            kinds = sorted(kind.name for kind in givable() if (kind.name in built_in) == is_built_in)
            for first in range(0, len(kinds) or 1, MENU_ROWS):
                column = row.column()
                column.label(text=topic)
                column.separator()
                for kind in kinds[first : first + MENU_ROWS]:
                    button = column.operator("footfall.set_class", text=kind, translate=False)
                    button.kind, button.object = kind, name
        column.operator("footfall.new_classes", icon="ADD")


class FOOTFALL_PT_classes(WalkersSubpanel, bpy.types.Panel):
    bl_label = "Classes and Places"

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        stale_badge(self.layout, PLACES.is_stale(context.scene))

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        if thing := _subject(context):
            _draw_object(layout, context, thing)
        else:
            paragraph(layout, _HINT, "INFO")
        layout.separator(type="LINE")
        layout.operator_menu_enum("footfall.add_place", "shape", icon="ADD")
        if places := PLACES.of(context.scene):
            layout.operator("footfall.hide_places", icon="HIDE_OFF", depress=True)
            mistakes(layout, places.notes[:_MOST_NOTES], alert=False)
        else:
            job_row(layout, "footfall.show_places", "HIDE_ON").scale_y = 1
        row = layout.row(align=True)
        row.operator("footfall.new_classes")
        row.operator("footfall.new_facts")
        mistakes(layout, map(str, filter(None, [class_mistake()])))


def _draw_object(layout: bpy.types.UILayout, context: bpy.types.Context, thing: bpy.types.Object) -> None:
    label, name = selection_of(context)
    layout.label(text=label, icon="OBJECT_DATA", translate=False)
    row = labeled(layout, "Class").row(align=True)
    row.menu("FOOTFALL_MT_set_class", text=thing.footfall_class or "None", translate=False)
    if not thing.footfall_class:
        return
    row.operator("footfall.clear_class", text="", icon="X").object = name
    if kind := classes().kinds.get(thing.footfall_class):
        if kind.description:
            paragraph(layout, kind.description, "INFO")
        _draw_properties(layout, kind.properties | values_of(thing), name)
        _draw_relations(layout, thing, kind)
    places = PLACES.of(context.scene)
    if places and places.survey and (place := places.survey.whereabouts.get(thing.name)):
        paragraph(layout, f"It is in {place}", "HOME")
    others = {other.object for relation in thing.footfall_relations for other in relation.others}
    mistakes(layout, flaws_of(thing, {other for other in others if other and other.name in context.scene.objects}))
    if not name:
        layout.operator("footfall.copy_class", icon="COPYDOWN")


def _draw_properties(layout: bpy.types.UILayout, values: dict[str, bool], name: str) -> None:
    """Buttons, since they go to all the selected objects, and only what is set is stored."""
    for key, value in values.items():
        row = labeled(layout, "").row()
        row.alignment, icon = "LEFT", "CHECKBOX_HLT" if value else "CHECKBOX_DEHLT"
        button = row.operator("footfall.set_property", text=title_of(key), icon=icon, emboss=False, translate=False)
        button.name, button.value, button.object = key, not value, name


def _draw_relations(layout: bpy.types.UILayout, thing: bpy.types.Object, kind: Kind) -> None:
    for index, relation in enumerate(thing.footfall_relations):
        row = labeled(layout, title_of(relation.name)).row(align=True)
        for other in relation.others:
            row.prop(other, "object", text="")
        row.operator("footfall.remove_relation", text="", icon="X").index = index
    for name, others in relations_for(kind).items():
        label = " ".join((title_of(name), *others))
        button = labeled(layout, "").operator("footfall.add_relation", text=label, icon="ADD", translate=False)
        button.name, button.object = name, thing.name


CLASSES = (FOOTFALL_MT_set_class, FOOTFALL_PT_classes)
