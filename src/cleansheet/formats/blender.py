"""Writing FBX, which Blender does for us where it is installed."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from cleansheet.errors import InputError

_PROGRAMS = ("blender", "/Applications/Blender.app/Contents/MacOS/Blender")
_TIMEOUT = 1800.0  # s

_IN_BLENDER = """
import sys, bpy, numpy
source, target, fps = sys.argv[-3:]
if "bool" not in vars(numpy):  # The glTF add-on of Blender 3.4 uses an alias that NumPy 1.24 dropped.
    numpy.bool = bool
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.fps = round(float(fps))
bpy.ops.import_scene.gltf(filepath=source)
for item in list(scene.objects):
    if any(group.name == "glTF_not_exported" for group in item.users_collection):
        bpy.data.objects.remove(item)  # The shape that newer versions draw bones with.
(armature,) = [item for item in scene.objects if item.type == "ARMATURE"]
# A take is named after its strip, which keeps the animation's name where the action does not.
for track in armature.animation_data.nla_tracks:
    track.mute = False
    (strip,) = track.strips
    strip.name = track.name
    # In single precision 2.1 s is a hair short of frame 63, which would then be left out.
    strip.action_frame_end = round(strip.action_frame_end)
    strip.frame_end = strip.frame_start + strip.action_frame_end
armature.animation_data.action = None
# Or he would be skinned anew for every frame baked. Hiding a mesh instead would hide it in the file.
for item in scene.objects:
    for modifier in item.modifiers:
        modifier.show_viewport = False
bpy.ops.export_scene.fbx(
    filepath=target,
    object_types={"ARMATURE", "MESH"},
    apply_scale_options="FBX_SCALE_ALL",
    add_leaf_bones=False,
    use_mesh_modifiers=False,
    bake_anim_use_nla_strips=True,
    bake_anim_use_all_actions=False,
    bake_anim_simplify_factor=0.1,
    path_mode="COPY",
    embed_textures=True,
)
"""


def find_blender() -> str | None:
    """The program named by CLEANSHEET_BLENDER, else one on the path or in its usual folder, else None."""
    if not (chosen := os.environ.get("CLEANSHEET_BLENDER")):
        return next(filter(None, map(shutil.which, (*_PROGRAMS, *_installed_on_windows()))), None)
    if not (found := shutil.which(chosen)):
        raise InputError(f"CLEANSHEET_BLENDER is {chosen!r}, which is not a program. Correct it or unset it.")
    return found


def _installed_on_windows() -> list[str]:
    """Newest first. The installer makes a folder for each version, and leaves the path alone."""
    folder = os.environ.get("PROGRAMFILES")
    found = Path(folder).glob("Blender Foundation/*/blender.exe") if folder else ()
    return sorted(map(str, found), reverse=True)


def fbx_from_glb(glb: bytes, *, fps: float) -> bytes:
    """A binary FBX of a GLB's one skinned character, with a take of the same name for each animation."""
    if not (blender := find_blender()):
        raise InputError("FBX is written by Blender. Put it on the path, or name it in CLEANSHEET_BLENDER.")
    with tempfile.TemporaryDirectory(prefix="cleansheet-") as folder:
        source, target = Path(folder, "in.glb"), Path(folder, "out.fbx")
        source.write_bytes(glb)
        command = [blender, "--background", "--factory-startup", "--python-exit-code", "1", "--python-expr"]
        try:
            run = subprocess.run(
                [*command, _IN_BLENDER, "--", str(source), str(target), str(fps)],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                errors="replace",
                timeout=_TIMEOUT,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            reason = error.strerror if isinstance(error, OSError) else "it took too long"
            raise InputError(f"Cannot run {blender}: {reason}. Leave the FBX out with --no-fbx.") from error
        if run.returncode or not target.is_file():
            errors = [line for line in (run.stdout + run.stderr).splitlines() if "Error:" in line]
            reason = errors[0].strip() if errors else f"exit code {run.returncode}"
            raise InputError(f"{blender} wrote no FBX ({reason}). Leave it out with --no-fbx.")
        return target.read_bytes()
