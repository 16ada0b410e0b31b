import subprocess
import sys
from pathlib import Path

SCRIPT = """
import bpy, footfall, sets
bpy.ops.wm.read_factory_settings(use_empty=True)
footfall.register()
sets.add_room(count=2, frames=10)
bpy.ops.footfall.add_goal(facts="me.tired")
bpy.ops.footfall.simulate()
bpy.ops.footfall.bake()
footfall.unregister()
"""


def test_a_script_that_unregisters_comes_to_its_end():
    """bpy 4.5 hangs at exit if anything still refers to it then."""
    command, helpers = [sys.executable, "-c", SCRIPT], Path(__file__).parents[1]
    done = subprocess.run(command, cwd=helpers, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr
