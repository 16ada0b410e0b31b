"""Plots as PNG files and as Blender's images, with their words set in Blender's font."""

import tempfile
from pathlib import Path

import blf
import bpy
import imbuf

from ...sim.files import whole_file
from ...sim.measure.canvas import Canvas, Words
from ...sim.measure.plotting import Plot, draw
from ..check.report import printable
from ..windows import editor_for

IMAGE = "Footfall Plot"
_FONT = 0
_DRAWN_SECONDS = 0.3  # a new window has its size only once it is drawn


def png_of(plot: Plot) -> bytes:
    return png_of_canvas(draw(plot))


def png_of_canvas(canvas: Canvas) -> bytes:
    picture = imbuf.load_from_buffer(canvas.png())
    with blf.bind_imbuf(_FONT, picture):
        for words in canvas.words:
            _set(words, picture.size[1])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "plot.png"
        imbuf.write(picture, filepath=str(path))
        return path.read_bytes()


def save_plot(plot: Plot, path: Path | str) -> None:
    with whole_file(Path(path)) as file:
        file.write(png_of(plot))


def image_of(plot: Plot) -> bpy.types.Image:
    """The one image that holds the last plot."""
    data = png_of(plot)
    own = (image for image in bpy.data.images if "footfall_output" in image and image.name.startswith(IMAGE))
    image = next((image for image in own if image.is_editable), None) or bpy.data.images.new(IMAGE, 1, 1)
    image["footfall_output"] = True
    image.pack(data=data, data_len=len(data))
    image.source = "FILE"
    image.reload()
    return image


def show_image(image: bpy.types.Image) -> None:
    """Whole, in an Image Editor that is open, or else in a new window."""
    space = editor_for(bpy.context, "IMAGE_EDITOR").spaces.active
    space.image, space.show_region_ui = image, False
    bpy.app.timers.register(_fit_plots, first_interval=_DRAWN_SECONDS)


def _fit_plots() -> None:
    for window in bpy.context.window_manager.windows:
        for area in (area for area in window.screen.areas if area.ui_type == "IMAGE_EDITOR"):
            if (image := area.spaces.active.image) and image.name.startswith(IMAGE):
                region = next(region for region in area.regions if region.type == "WINDOW")
                with bpy.context.temp_override(window=window, area=area, region=region):
                    bpy.ops.image.view_all(fit_view=True)


def _set(words: Words, height: int) -> None:
    blf.size(_FONT, words.size)
    text = printable(words.text)
    while blf.dimensions(_FONT, text)[0] > words.room:
        text = text[:-2] + "…"
    blf.color(_FONT, *words.color, 1)
    blf.position(_FONT, round(words.x - words.anchor * blf.dimensions(_FONT, text)[0]), round(height - words.y), 0)
    blf.draw_buffer(_FONT, text)
