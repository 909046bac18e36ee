import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from editing.jumping import hop, place

from cleansheet import editing, formats
from cleansheet.editing import Recipe, apply_recipe, load_recipe, replay, style_of
from cleansheet.editing.subject import subject_of
from cleansheet.errors import InputError
from cleansheet.geometry import quaternions
from cleansheet.keeper.repertoire import built_in_repertoire
from cleansheet.motion import Clip, Skeleton
from cleansheet.motion import humanoid as h
from cleansheet.motion.rig import measure

CLIP = hop()
NEUTRAL = [
    {"kind": "pose", "time": 0.5, "move": {"LeftHand": [0, 0, 0]}, "turn": {"Head": [0, 0, 0]}},
    {"kind": "time", "speed": 1, "keys": [[1, 1]]},
    {"kind": "constraints"},
    {"kind": "style", "minimum": 1, "part": "arms"},
    {"kind": "trajectory", "height": 1, "push": [0, 0, 0]},
]


def foreign(clip):
    """`clip` with other names, a root node, and a joint without a role that waves about."""
    own = clip.skeleton
    names = ["World", *(f"rig:{name}" for name in own.names), "Ribbon"]
    offsets, tips = (np.vstack(((0, 0, 0), rows, (0.1, 0, 0))) for rows in (own.offsets, own.tips))
    skeleton = Skeleton(names, [-1, *(own.parents + 1), h.HAND[0] + 1], offsets, tips=tips)
    translations, rotations = np.tile(offsets, (len(clip), 1, 1)), quaternions.identity(len(clip), len(names))
    translations[:, 1:-1], rotations[:, 1:-1] = clip.translations, clip.rotations
    rotations[:, -1] = quaternions.from_rotvec(np.outer(np.sin(clip.times), (0, 1, 0)))
    return Clip(skeleton, translations, rotations, fps=clip.fps)


@pytest.mark.parametrize("edit", NEUTRAL, ids=lambda edit: edit["kind"])
def test_a_neutral_edit_returns_the_clip_unchanged(edit):
    for clip in (CLIP, foreign(CLIP)):
        assert apply_recipe(Recipe([edit]), clip) is clip


def test_a_muted_edit_is_not_made():
    assert apply_recipe(Recipe([{"kind": "trajectory", "height": 2, "muted": True}]), CLIP) is CLIP


def test_a_pose_is_met_on_the_user_s_own_joints_and_leaves_the_rest_alone():
    clip = foreign(CLIP)
    edit = {
        "kind": "pose",
        "time": 0.3,
        "span": 0.2,
        "move": {"rig:LeftHand": [0.1, 0.5, 0.3], "Hips": [0, -0.1, 0]},
    }
    edited = apply_recipe(Recipe([edit]), clip)
    for joint, move in (("LeftHand", (0.1, 0.5, 0.3)), ("Hips", (0, -0.1, 0))):
        assert place(edited, 0.3, f"rig:{joint}") - place(clip, 0.3, f"rig:{joint}") == pytest.approx(
            move, abs=1e-3
        )
    change = np.abs(edited.world_positions() - clip.world_positions())
    assert change[:, np.add(h.TOE, 1)].max() < 1e-3 and change[31:].max() < 1e-9
    assert np.array_equal(edited.rotations[:, [0, -1]], clip.rotations[:, [0, -1]])


def test_a_turn_by_hand_is_about_the_world_s_axes():
    edited = apply_recipe(Recipe([{"kind": "pose", "time": 0.5, "turn": {"Head": [0, 40, 0]}}]), CLIP)
    before, after = (clip.pose(0.5).world_transforms()[1][h.HEAD] for clip in (CLIP, edited))
    turn = quaternions.to_rotvec(quaternions.multiply(after, quaternions.inverse(before)))
    assert np.degrees(turn) == pytest.approx((0, 40, 0), abs=1e-6)


@pytest.mark.parametrize(("hinge", "end"), [("LeftForeArm", "LeftHand"), ("RightLeg", "RightFoot")])
def test_a_swivel_swings_an_elbow_or_a_knee_and_nothing_else(hinge, end):
    edited = apply_recipe(Recipe([{"kind": "pose", "time": 0.6, "swivel": {hinge: 60}}]), CLIP)
    moved = np.linalg.norm(edited.world_positions() - CLIP.world_positions(), axis=2)
    joint = h.ROLES.index(hinge)
    assert np.delete(moved, joint, axis=1).max() < 1e-9 and moved[61:].max() < 1e-9
    root, middle, tip = (place(CLIP, 0.6, name) for name in (h.ROLES[joint - 1], hinge, end))
    radius = np.linalg.norm(np.cross(middle - root, tip - root)) / np.linalg.norm(tip - root)
    assert moved[36, joint] == pytest.approx(radius)  # The chord of 60 degrees.


def test_the_first_release_s_recipe_gives_the_motion_that_it_gave_then():
    edits = load_recipe(Path(__file__).parents[1] / "stored" / "1" / "recipe.json").edits
    edited = apply_recipe(Recipe([edit for edit in edits if edit["kind"] != "imitate"]), CLIP)
    places = [[place(edited, time, joint) for joint in ("LeftHand", "RightFoot")] for time in (0.4, 1.0)]
    then = [[[0.496, 0.928, -0.11], [-0.095, 0.085, 0.0]], [[0.414, 2.355, 0.45], [-0.084, 0.722, -0.033]]]
    assert len(edited) == 133 and np.array(places) == pytest.approx(np.array(then), abs=1e-3)


def test_times_stay_on_the_source_s_clock():
    goal = {"joint": "RightHand", "time": 2.0, "position": [-0.5, 1.3, 0.3]}
    edits = [
        {"kind": "trajectory", "height": 4},
        {"kind": "time", "speed": 0.5},
        {"kind": "constraints", "at": [goal]},
    ]
    edited = replay(Recipe(edits), CLIP)
    assert edited.time_of(2.0) == pytest.approx(5.2, abs=0.05)
    assert place(edited.clip, edited.time_of(2.0), "RightHand") == pytest.approx(goal["position"], abs=1e-3)


def test_every_built_in_save_takes_a_style_and_stays_whole():
    recipe = Recipe([{"kind": "style", "overall": 1.15}, {"kind": "trajectory", "height": 1.5}])
    for save in built_in_repertoire().saves[::3]:
        edited = replay(recipe, save.clip)
        before, after = measure(save.clip), measure(edited.clip)
        assert edited.clip.skeleton is save.clip.skeleton
        assert abs(edited.time_of(save.contact_time) - save.contact_time) < 0.15
        assert after.penetration > min(before.penetration, 0) - 0.01 and after.pop < before.pop + 0.05


@pytest.mark.parametrize(
    "file", ["cmu/bvh/16_01.bvh", "fbx/walk.fbx", "characters/human-addon-animations.glb"]
)
def test_constraints_are_met_on_real_rigs(data, file):
    clip = formats.load(data / file)
    hand = clip.skeleton.names[subject_of(clip).joints[h.HAND[1]]]
    spot = place(clip, 0.5, hand) + np.array((-0.1, 0.3, 0.1))
    goal = {"joint": hand, "time": 0.5, "position": spot.tolist()}
    edited = apply_recipe(Recipe([{"kind": "constraints", "at": [goal], "ground": True}]), clip)
    assert np.linalg.norm(place(edited, 0.5, hand) - spot) < 1e-3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_recipe_survives_its_file(tmp_path, encoding):
    recipe, path = Recipe([*NEUTRAL, style_of(CLIP)]), tmp_path / "recipe.json"
    path.write_text(recipe.to_json(), encoding=encoding, newline="\r\n")
    assert load_recipe(path).edits == recipe.edits


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1, column 1: this is not JSON"),
        ("[" * 100_000, "needs a version"),
        ('{"edits": []}', "needs a version"),
        ('{"version": 2, "edits": []}', "version 2 recipe.*Upgrade"),
    ],
    ids=["empty", "deep", "no version", "newer"],
)
def test_a_bad_file_is_named(tmp_path, text, message):
    (path := tmp_path / "bad.json").write_text(text)
    with pytest.raises(InputError, match=f"bad.json.*{message}"):
        load_recipe(path)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ("trajectory", "must be an object"),
        ({"kind": "wobble"}, 'kind must be one of "pose"'),
        ({"kind": "trajectory", "hight": 2}, "no option 'hight'. Use height"),
        ({"kind": "trajectory", "height": "2"}, "height must be a number"),
        ({"kind": "trajectory", "height": 1e999}, "height must be a number"),
        ({"kind": "trajectory", "push": [1, 2]}, "push must be a list of 3"),
        ({"kind": "pose"}, "needs 'time'"),
        ({"kind": "pose", "time": 9}, "9 s is outside the clip"),
        ({"kind": "pose", "time": 1, "move": {"LeftHnd": [0, 0, 1]}}, "no joint 'LeftHnd'.*LeftHand"),
        ({"kind": "pose", "time": 1, "swivel": {"Head": 9}}, "Head cannot swivel"),
        ({"kind": "imitate", "posture": {}, "swing": {}}, "posture lacks Spine"),
    ],
)
def test_a_bad_edit_is_named(tmp_path, edit, message):
    (path := tmp_path / "bad.json").write_text(json.dumps({"version": 1, "edits": [NEUTRAL[1], edit]}))
    with pytest.raises(InputError, match=f"bad.json, edit 2: .*{message}"):
        apply_recipe(load_recipe(path), CLIP)


def test_a_clip_of_one_frame_is_edited_or_refused_plainly():
    still = CLIP[:1]
    edits = [{"kind": "trajectory", "height": 2, "stride": 1.2}, {"kind": "time", "speed": 2}]
    assert len(apply_recipe(Recipe([*edits, {"kind": "constraints", "effort": 0.1}]), still)) == 1
    with pytest.raises(InputError, match="too short"):
        apply_recipe(Recipe([{"kind": "style", "overall": 2}]), still)


def test_the_package_loads_only_what_is_used_and_a_module_hides_no_function():
    assert all(callable(getattr(editing, name)) for name in editing.__all__)
    script = """
import sys, cleansheet.editing.ik
assert "cleansheet.editing.applying" not in sys.modules
import cleansheet.editing.retarget
assert callable(cleansheet.editing.retarget)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_words_are_read_in_any_case(tmp_path):
    (file := tmp_path / "r.json").write_text(
        '{"Version": 1, "Edits": [{"Kind": "Style", "part": "Legs ", "OVERALL": 2}]}'
    )
    assert load_recipe(file).edits == ({"kind": "style", "part": "legs", "overall": 2.0},)
    with pytest.raises(InputError, match="edit 1: 'height' is given twice"):
        Recipe([{"kind": "trajectory", "height": 1.5, "Height": 2}])
