from dataclasses import replace

import numpy as np
import pytest
from synthesis.walkers import elsewhere, foreign, pop, track, walk

from cleansheet.errors import InputError
from cleansheet.formats import load
from cleansheet.geometry import Curve, quaternions
from cleansheet.motion import humanoid as h
from cleansheet.motion.contacts import foot_contacts, runs
from cleansheet.motion.rig import Rig, measure
from cleansheet.synthesis import (
    align,
    crossfade,
    in_place,
    inertialize,
    layer,
    lock_feet,
    loop,
    root_from_feet,
    tracks,
)


def bent(clip, joint, radians):
    """`clip` with one joint turned further about Y, by one angle or one a frame."""
    rotations = clip.rotations.copy()
    rotations[:, joint] = quaternions.multiply(rotations[:, joint], tracks.turn_of(radians))
    return replace(clip, rotations=rotations)


def angle(a, b, joint):
    change = quaternions.multiply(quaternions.inverse(a.rotations[:, joint]), b.rotations[:, joint])
    return np.linalg.norm(quaternions.to_rotvec(change), axis=-1)


def test_align_moves_a_clip_rigidly_to_the_end_of_another():
    leader, clip = walk(turn=0.4), foreign(elsewhere(walk()))
    moved = align(clip, after=leader)
    assert track(moved)[0] == pytest.approx(track(leader)[-1], abs=1e-6)
    assert moved.world_positions()[..., 1] == pytest.approx(clip.world_positions()[..., 1], abs=1e-6)


@pytest.mark.parametrize("join", [crossfade, inertialize])
@pytest.mark.parametrize("other", [lambda clip: clip, foreign])
def test_a_join_is_smooth_whatever_the_second_clips_place_skeleton_and_rate(join, other):
    first = walk(duration=2.2)
    joined = join(first, other(elsewhere(walk(speed=0.8, turn=0.5, fps=50.0))))
    quality = measure(joined)
    assert joined.skeleton is first.skeleton and joined.fps == first.fps
    assert quality.pop < 0.08 and quality.skate < 0.04 and quality.stretch < 1e-6
    assert np.hypot(*np.diff(track(joined)[:, ::2], axis=0).T).max() * 60 < 1.4
    assert track(joined)[:100] == pytest.approx(track(first)[:100])
    assert 1.35 < track(joined)[-1, 1] < 2.2  # Of his turn, a stride and the fade may be skipped.


@pytest.mark.parametrize("length", [2.1, 2.3, 2.55, 2.8])
def test_a_fade_in_step_never_breaks_the_rhythm(length):
    def worst_stride(in_step):
        joined = crossfade(walk(duration=length), walk(), duration=0.4, in_step=in_step)
        return max(
            np.abs(np.diff(runs(foot)[1:], axis=0)[:, 0] - 60).max() for foot in foot_contacts(joined).T
        )

    assert worst_stride(True) <= 1
    assert length == 2.3 or worst_stride(False) > 5


@pytest.mark.parametrize(
    ("easing", "share"), [("linear", 0.25), ("smooth", 0.156), ("in", 0.0625), ("out", 0.4375)]
)
def test_each_easing_has_its_own_share_a_quarter_of_the_way(easing, share):
    still = walk(speed=0.0, duration=1.0)
    joined = crossfade(still, bent(still, h.HEAD, 1.0), duration=1 / 3, easing=easing, in_step=False)
    assert len(joined) == 101
    assert angle(joined[45:46], still[:1], h.HEAD) == pytest.approx(share, abs=2e-3)


@pytest.mark.parametrize("joint", [h.HEAD, h.ROLES.index("LeftHandIndex1")])
def test_inertialization_halves_the_difference_in_a_half_life(joint):
    still = walk(speed=0.0, duration=1.0)
    joined = inertialize(still, bent(still, joint, 1.0), half_life=0.2)
    assert angle(joined, still[:1], joint)[[60, 72, -1]] == pytest.approx([0.0, 0.5, 1.0], abs=0.005)


def test_a_masked_layer_moves_only_its_joints():
    base, over = walk(), elsewhere(bent(bent(walk(speed=0.0), h.FOREARM[0], -1.0), h.HEAD, 1.0))
    mixed = layer(base, over, mask="LeftArm")
    assert angle(mixed, over, slice(h.ARM[0], h.HAND[0] + 1)).max() < 1e-6
    others = [joint for joint in range(h.BODY) if not h.ARM[0] <= joint <= h.HAND[0]]
    assert mixed.world_positions()[:, others] == pytest.approx(base.world_positions()[:, others])


def test_an_additive_layer_adds_the_change_by_its_weight():
    base, still = bent(walk(), h.HEAD, 0.3), walk(speed=0.0)
    nod, weight = (
        bent(still, h.HEAD, 0.2 + 0.1 * still.times),
        Curve.through([0, 4], [1, 0], tangents="linear"),
    )
    mixed = layer(base, nod, mask="Hips", additive=True, weight=weight)
    assert angle(mixed, base, h.HEAD) == pytest.approx(0.1 * base.times * weight(base.times), abs=1e-5)
    assert track(mixed)[-1] == pytest.approx(track(base)[-1], abs=1e-6)


@pytest.mark.parametrize("turn", [0.0, 0.1, 0.8])
def test_a_loop_has_no_seam(turn):
    clip = walk(turn=turn)[10:67]
    once, thrice = loop(clip), loop(clip, cycles=3)
    assert angle(once[:1], once[-1:], slice(1, None)).max() < 1e-6
    assert len(thrice) == 3 * 56 + 1 and pop(thrice) < 1.3 * pop(clip)
    turned = track(thrice)[-1, 1] - track(thrice)[0, 1]
    assert turned == pytest.approx(3 * np.diff(track(clip)[[0, -1], 1])[0] if turn > 0.5 else 0.0, abs=1e-6)


def test_travel_is_taken_out_and_rebuilt_from_the_feet():
    clip = foreign(elsewhere(walk()))
    still = in_place(clip)
    assert np.abs(track(still)).max() < 0.12
    assert measure(still).skate > 0.8
    rebuilt = root_from_feet(still)
    assert track(rebuilt)[-1, 2] == pytest.approx(
        np.hypot(*(track(clip)[-1] - track(clip)[0])[::2]), rel=0.03
    )
    assert measure(rebuilt).skate < 0.05


def test_lock_feet_stops_a_slide_on_any_skeleton():
    clip = walk()
    sliding = foreign(clip)
    moves = sliding.translations.copy()
    moves[:, 0, 2] += 0.08 * np.sin(9.0 * clip.times)
    sliding = replace(sliding, translations=moves)
    assert measure(sliding).skate > 0.3 and measure(lock_feet(sliding)).skate < 0.05


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: crossfade(walk(), walk(), easing="bounce"), "linear, smooth, in, out"),
        (lambda: crossfade(walk(), walk()[:10]), "longer than a clip"),
        (lambda: inertialize(walk(), walk(), half_life=-1), "half_life"),
        (lambda: layer(walk(), walk(), mask="Tail"), "no role 'Tail'"),
        (lambda: loop(walk()[:2]), "at least 4 frames"),
    ],
)
def test_mistakes_are_named(make, words):
    with pytest.raises(InputError, match=words):
        make()


@pytest.mark.parametrize("join", [crossfade, inertialize])
def test_a_captured_walk_joins_another_persons_run(data, join):
    quality = measure(join(load(data / "cmu/amc/16_21.amc"), load(data / "cmu/bvh/09_01.bvh")[1:]))
    assert quality.pop < 0.1 and quality.skate < 0.05


@pytest.mark.parametrize("name", ["16_21", "16_35"])
def test_captured_travel_is_rebuilt_from_the_feet(data, name):
    clip = load(data / f"cmu/amc/{name}.amc")
    rig = Rig.of(clip)
    own, rebuilt = (
        rig.to_standard(c).translations[:, 0, ::2] for c in (clip, root_from_feet(in_place(clip)))
    )
    assert np.hypot(*(rebuilt[-1] - rebuilt[0])) == pytest.approx(np.hypot(*(own[-1] - own[0])), rel=0.1)
