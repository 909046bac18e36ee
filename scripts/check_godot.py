"""Check that Godot 3 imports a pack, and poses the palms where its index says, within a centimetre.

    python scripts/check_godot.py PACK_FOLDER

Needs the headless editor `godot3-server` on the path (on Debian, the package of that name).
"""

import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

TOLERANCE = 0.01  # m

IN_GODOT = """
extends SceneTree

func _init():
    var file = File.new()
    file.open("res://keeper.json", File.READ)
    var index = parse_json(file.get_as_text())
    var keeper = load("res://keeper.glb").instance()
    root.add_child(keeper)
    var player = keeper.find_node("AnimationPlayer")
    var skeleton = keeper.find_node("Skeleton")
    var found = {}
    for clip in index.clips:
        if clip.has("contact"):
            player.play(clip.name)
            player.seek(clip.contact, true)
            found[clip.name] = {}
            for side in index.palms:
                var named = index.palms[side].bone
                var joint = skeleton.find_bone(named)
                if joint < 0:  # Godot 3.2 turns LeftHand into left_hand.
                    joint = skeleton.find_bone(named.capitalize().to_lower().replace(" ", "_"))
                var bone = skeleton.get_bone_global_pose(joint)
                var offset = index.palms[side].offset
                var palm = bone.xform(Vector3(offset[0], offset[1], offset[2]))
                found[clip.name][side] = [palm.x, palm.y, palm.z]
    file.open("res://found.json", File.WRITE)
    file.store_string(to_json(found))
    file.close()
    quit()
"""
PROJECT = """config_version=4
[importer_defaults]
scene={"animation/fps": 30, "animation/optimizer/enabled": false}
"""
# Exporting is the one way to have the headless editor import and then stop.
PRESET = """[preset.0]
name="all"
platform="Linux/X11"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""
[preset.0.options]
"""


def posed_palms(godot, pack):
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder, "project")
        project.mkdir()
        for name in ("keeper.glb", "keeper.json"):
            shutil.copy(pack / name, project)
        (project / "project.godot").write_text(PROJECT)
        (project / "export_presets.cfg").write_text(PRESET)
        (project / "check.gd").write_text(IN_GODOT)
        settings = os.environ | {f"XDG_{kind}_HOME": folder for kind in ("CONFIG", "DATA", "CACHE")}
        for step in (("--export-pack", "all", f"{folder}/all.pck"), ("--script", "check.gd")):
            run = subprocess.run(
                [godot, *step], cwd=project, env=settings, capture_output=True, text=True, timeout=600
            )
        if not (project / "found.json").exists():
            sys.exit(f"Godot failed:\n{run.stdout[-2000:]}{run.stderr[-2000:]}")
        return json.loads((project / "found.json").read_text())


def main():
    godot = shutil.which("godot3-server")
    if len(sys.argv) != 2 or not godot:
        sys.exit(__doc__)
    pack = Path(sys.argv[1])
    index = json.loads((pack / "keeper.json").read_text())
    if index["in_place"]:
        sys.exit("Give a pack with root motion.")
    found = posed_palms(godot, pack)
    saves = [clip for clip in index["clips"] if "contact" in clip]
    gap = max(
        math.dist(found[clip["name"]][side], at) for clip in saves for side, at in clip["hands"].items()
    )
    print(f"{len(saves)} saves: the palms are within {1e3 * gap:.1f} mm of the index.")
    return 0 if gap <= TOLERANCE else 1


if __name__ == "__main__":
    sys.exit(main())
