import numpy as np
import pytest
from editing.jumping import hop, place

from cleansheet.editing import Recipe, apply_recipe, replay, style_of
from cleansheet.geometry import quaternions
from cleansheet.motion import Clip, Skeleton
from cleansheet.motion import humanoid as h

BODY = hop(forward=1.5)
TOUCH = 66  # The frame at the top of the jump.
SPOT, RADIUS = np.array((0.0, 0.11, 11.0)), 0.11
EDITS = [
    {"kind": "trajectory", "height": 2.5, "distance": 2},
    {"kind": "style", "overall": 1.5},
    style_of(hop(swing=100)),
    {"kind": "time", "keys": [[1.0, 1.6]], "speed": 1.3},
    {"kind": "pose", "time": 1.2, "move": {"LeftHand": [0.1, -0.3, 0]}, "turn": {"LeftHand": [0, 0, 50]}},
    {"kind": "constraints", "at": [{"joint": "LeftHand", "time": 1.1, "position": [0.5, 1.9, 0.9]}]},
]


def with_ball(path, body=BODY, under=(0.0, 0.0, 0.0)):
    """`body` and a ball on `path`, which hangs from a group node at `under`."""
    own, count = body.skeleton, len(body)
    skeleton = Skeleton(
        [*own.names, "Props", "Ball"],
        [*own.parents, -1, len(own)],
        np.vstack((own.offsets, under, (0, 0, 0))),
        tips=np.vstack((own.tips, np.zeros((2, 3)))),
    )
    nodes = np.stack((np.tile(under, (count, 1)), path - under), axis=1)
    rotations = np.hstack((body.rotations, quaternions.identity(count, 2)))
    return Clip(skeleton, np.hstack((body.translations, nodes)), rotations, fps=body.fps)


def shot_into(pocket):
    """A ball that lies on the spot for ten frames, flies to `pocket` and stays in it."""
    path, share = pocket.copy(), np.clip((np.arange(TOUCH) - 10) / (TOUCH - 10), 0, 1)[:, None]
    path[:TOUCH] = SPOT + share * (pocket[TOUCH] - SPOT) + share * (1 - share) * (0, 4.0, 0)
    return path


def palm(body=BODY):
    positions, rotations = body.world_transforms()
    return positions[:, h.HAND[0]] + quaternions.rotate(rotations[:, h.HAND[0]], (0.1, -0.12, 0))


@pytest.mark.parametrize("edit", EDITS, ids=lambda edit: edit["kind"])
def test_a_caught_ball_leaves_the_spot_meets_the_hand_and_stays_in_it(edit):
    edited = replay(Recipe([edit]), with_ball(shot_into(palm()), under=(1.0, 0.0, 2.0)))
    ball, held = edited.clip.world_positions()[:, -1], edited.source_times >= TOUCH / 60
    assert np.abs(ball - palm(edited.clip))[held].max() < 2e-3
    assert ball[:5] == pytest.approx(np.tile(SPOT, (5, 1)), abs=1e-6)
    flight = ball[(edited.source_times > 0.25) & ~held]
    assert np.linalg.norm(np.diff(flight, 2, axis=0), axis=1).max() < 0.02  # No kink at his take-off.
    alone = apply_recipe(Recipe([edit]), BODY)
    assert edited.clip.world_positions()[:, :-2] == pytest.approx(alone.world_positions(), abs=1e-6)


def test_when_an_edit_parts_his_hands_the_ball_stays_in_the_other_one():
    together = {"LeftHand": [0.13, 1.3, 0.4], "RightHand": [-0.13, 1.3, 0.4]}
    body = apply_recipe(Recipe([{"kind": "pose", "time": 0, "place": together}]), BODY)
    walk = np.outer(BODY.times, (0, 0, 0.1)) + body.translations[0, 0]
    body = Clip.from_root(body.skeleton, walk, np.repeat(body.rotations[:1], len(body), axis=0), fps=60)
    clip = with_ball(body.world_positions()[:, h.HAND].mean(axis=1), body)
    edited = apply_recipe(Recipe([{"kind": "pose", "time": 1, "move": {"LeftHand": [0.3, 0.2, -0.1]}}]), clip)
    left, right = (np.linalg.norm(place(edited, 1, "Ball") - place(edited, 1, hand)) for hand in together)
    assert left > 0.3 and right == pytest.approx(0.13, abs=0.005)


def test_a_parried_ball_meets_the_hand_and_still_lands_on_the_ground():
    path, after = shot_into(palm()), BODY.times[: len(BODY) - TOUCH, None]
    path[TOUCH:] = path[TOUCH] + after * (5.0, 0, 2.0) - after**2 * (0, 4.9, 0)
    path[:, 1] = np.maximum(path[:, 1], RADIUS)
    edited = replay(Recipe(EDITS[:1]), with_ball(path))
    ball = edited.clip.world_positions()[:, -1]
    assert np.linalg.norm(ball - palm(edited.clip), axis=1).min() < 0.02
    assert ball[:, 1].min() > RADIUS - 1e-6 and ball[-20:, 1] == pytest.approx(RADIUS)


@pytest.mark.parametrize("kind", ["a miss", "an IK target"])
def test_what_he_does_not_touch_keeps_its_path(kind):
    path = (
        shot_into(palm() + np.array((2, 0, 0))) if kind == "a miss" else BODY.world_positions()[:, h.HAND[0]]
    )
    clip = with_ball(path)
    assert np.array_equal(
        apply_recipe(Recipe(EDITS[1:2]), clip).translations[:, -1], clip.translations[:, -1]
    )
