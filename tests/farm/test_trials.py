import bpy
import numpy as np
from sets import add_object, add_room

from footfall.farm.sheets import Tile, sheet_of
from footfall.farm.trials import try_out


def test_a_run_is_seen_through_the_camera_with_its_people(scene, tmp_path):
    add_room(count=1, frames=4)
    scene.camera = add_object(
        "Camera", bpy.data.cameras.new("Camera"), location=(-5.5, -8, 1), rotation_euler=(1.57, 0, 0)
    )
    scene.world, scene.render.resolution_y = bpy.data.worlds.new("World"), 480
    bpy.ops.wm.save_as_mainfile(filepath=str(shot := tmp_path / "shot.blend"))
    few, many = (try_out(shot, None, {"count": count}, tmp_path / "run.blend", 2, True) for count in ("1", "12"))
    assert (few.figures["people"], many.figures["people"], many.picture.shape) == (1, 12, (100, 400, 3))
    assert (np.abs(few.picture.astype(int) - many.picture).max(axis=2) > 10).mean() > 0.02
    canvas = sheet_of("Shot", [Tile(["Run 1"], many.picture), Tile(["Run 2"], "It broke")], 2)
    assert [words.text for words in canvas.words] == ["Shot", "Run 1", "It broke", "Run 2"]
