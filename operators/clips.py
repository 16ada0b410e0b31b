"""Add, import, analyze, give and remove clips."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import CollectionProperty, StringProperty

from ..scene import clip_files, clips
from ..scene.jobs import Outcome
from ..scene.properties.lists import active_in, named_in
from ..scene.read.cast import NO_CROWD
from ..sim.errors import FootfallError
from ..sim.progress import Work
from .casts import show_in_line
from .edit import EditOperator, name_property
from .long import UNDOABLE, LongOperator
from .shot import unless_object_mode

_UNSEEN = {"HIDDEN", "SKIP_SAVE"}


class FOOTFALL_OT_add_clip(EditOperator, bpy.types.Operator):
    """Add one of the file's Actions to the clips"""

    bl_idname = "footfall.add_clip"
    bl_label = "Add Action"
    __annotations__ = {
        "action": name_property("Action", "Name of the Action"),
        "armature": name_property("Armature", "Name of the rig that it was made for; if empty, the one that it fits"),
    }

    def invoke(self: Any, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        return context.window_manager.invoke_props_dialog(self, confirm_text="Add")

    def draw(self: Any, context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        self.layout.prop_search(self, "action", bpy.data, "actions")
        self.layout.prop_search(self, "armature", bpy.data, "objects")

    def edit(self, context: bpy.types.Context) -> Outcome:
        clip = clips.add_clip(context.scene, self.properties.action, self.properties.armature)
        return Outcome(f"Added {clips.tally([clip])}", (f'"{clip.name}": {clip.note}',) if clip.note else ())


class FOOTFALL_OT_import_clips(LongOperator, bpy.types.Operator):
    """Add the animations of BVH, FBX and glTF files to the clips, without their meshes"""

    bl_idname = "footfall.import_clips"
    bl_label = "Import Clips"
    bl_options = UNDOABLE
    __annotations__ = {
        "filepath": StringProperty(name="File", subtype="FILE_PATH", options=_UNSEEN),
        "directory": StringProperty(name="Folder", subtype="DIR_PATH", options=_UNSEEN),
        "files": CollectionProperty(name="Files", type=bpy.types.OperatorFileListElement, options=_UNSEEN),
        "filter_glob": StringProperty(default=";".join(f"*{end}" for end in clip_files.IMPORTERS), options=_UNSEEN),
        "character": name_property("For", "Character that plays them in place of its own; if empty, they are shared"),
    }

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str:
        return unless_object_mode(context)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        self._from_browser = True
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        return self.start(context) if getattr(self, "_from_browser", False) else super().execute(context)

    def cancel(self, context: bpy.types.Context) -> None:
        if LongOperator.progress:  # and not just the file browser
            super().cancel(context)

    def draw(self: Any, context: bpy.types.Context) -> None:
        self.layout.prop_search(self, "character", context.scene.footfall, "characters")

    def job(self: Any, context: bpy.types.Context) -> Work[Outcome]:
        named = Path(bpy.path.abspath(self.filepath))
        folder = Path(bpy.path.abspath(self.directory)) if self.directory else named.parent
        paths = [folder / file.name for file in self.files if file.name] or [named]
        return clip_files.import_clips(context.scene, paths, self.character)


class FOOTFALL_OT_remove_clip(EditOperator, bpy.types.Operator):
    """Remove the active clip. An Action that was not imported as a clip stays in the file"""

    bl_idname = "footfall.remove_clip"
    bl_label = "Remove Clip"
    needs = "clip"

    def edit(self, context: bpy.types.Context) -> None:
        clips.remove_clips(context.scene, [context.scene.footfall.active_clip])


class FOOTFALL_OT_analyze_clip(EditOperator, bpy.types.Operator):
    """Find the active clip's role, range, loop, speed, peak and contacts anew, in place of what was set by hand"""

    bl_idname = "footfall.analyze_clip"
    bl_label = "Analyze Again"
    needs = "clip"

    def edit(self, context: bpy.types.Context) -> None:
        clips.analyze_again(active_in(context.scene, "clip"))


class FOOTFALL_OT_give_clips(EditOperator, bpy.types.Operator):
    """Have the active character play the shared clips, in place of its own of the same roles"""

    bl_idname = "footfall.give_clips"
    bl_label = "Give Shared Clips"
    needs = "character"
    __annotations__ = {
        "character": name_property("Character", "Name of the character; if empty, the active one"),
        "clip": name_property("Clip", "Name of one clip to give; if empty, all that are shared"),
    }

    def edit(self, context: bpy.types.Context) -> Outcome:
        scene, name = context.scene, self.properties.clip
        character = self.properties.character or scene.footfall.characters[scene.footfall.active_character].name
        chosen = [named_in(scene, "clip", name)] if name else [clip for clip in scene.footfall.clips if clip.is_shared]
        if not chosen:
            raise FootfallError("No clip is shared: use Import Clips, or turn on a clip's Shared")
        return Outcome(f'"{character}" plays {clips.tally(clips.give(scene, chosen, character))}')


class FOOTFALL_OT_show_clip(LongOperator, bpy.types.Operator):
    """Play the active clip at the 3D cursor, in place of the line-up, on the active character if it fits"""

    bl_idname = "footfall.show_clip"
    bl_label = "Show Clip"
    bl_options = UNDOABLE

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str:
        return unless_object_mode(context) if active_in(context.scene, "clip") else "Pick a clip in the list"

    def job(self, context: bpy.types.Context) -> Work[Outcome]:
        clip, actor = clips.to_show(context.scene)
        yield from show_in_line(context.scene, [actor], NO_CROWD, 0, clip, 1)
        if self.options.is_invoke:
            bpy.ops.screen.animation_play()
        return Outcome(f'"{actor.name}" plays "{clip.name}": the bin beside Show Clip removes it')


class FOOTFALL_OT_add_contact(EditOperator, bpy.types.Operator):
    """Add a time for which a foot is planted to the active clip"""

    bl_idname = "footfall.add_contact"
    bl_label = "Add Contact"
    needs = "clip"

    def edit(self, context: bpy.types.Context) -> None:
        clips.add_contact(active_in(context.scene, "clip"))


class FOOTFALL_OT_remove_contact(EditOperator, bpy.types.Operator):
    """Remove the active contact from the active clip"""

    bl_idname = "footfall.remove_contact"
    bl_label = "Remove Contact"
    needs = "clip"

    def edit(self, context: bpy.types.Context) -> None:
        clips.remove_contact(active_in(context.scene, "clip"))
