import numpy as np
import pytest

import cleansheet as cs
from cleansheet.editing import ik
from cleansheet.geometry import quat, vec
from cleansheet.keeper.evaluation import evaluate, suite
from cleansheet.motion import anatomy, body
from cleansheet.motion import humanoid as h
from cleansheet.motion.quality import ANGLE_MARGIN, BOUNDS
from cleansheet.runtime.warp import limb_rate_limits
from cleansheet.runtime.warp.joint_limits import SUPPLE, limit_legs

PLANTED = np.ones(2, dtype=np.uint8)


@pytest.fixture(scope="module")
def keeper():
    return cs.Keeper()


@pytest.fixture
def stance(keeper):
    return body.bodies_of(keeper.library.set_position[:1])[0]


def following(keeper, start, wanted, ticks):
    """The bodies shown when one at rest in `start` is suddenly asked to be `wanted`."""
    model, trail = cs.Match(keeper).engine.asset.header.model, limb_rate_limits.Trail.new()
    limb_rate_limits.remember(trail, start)
    shown = [start, start]
    for _ in range(ticks):
        limb_rate_limits.remember(trail, shown[-1])
        shown.append(wanted.copy())
        limb_rate_limits.follow(trail, shown[-1], model, cs.Goal().frame, PLANTED, False)
    return np.array(shown)


def largest_turn(bodies):
    """Of any joint in one frame, in degrees."""
    cosines = np.abs((bodies[1:, :, :4] * bodies[:-1, :, :4]).sum(axis=-1))
    return np.degrees(2.0 * np.arccos(min(cosines.min(), 1.0)))


def test_limbs_that_can_keep_up_are_left_alone(keeper, stance):
    assert np.array_equal(following(keeper, stance, stance, 3)[-1], stance)


@pytest.mark.parametrize(("rise", "swivel"), [(0.7, 0.0), (0.0, 2.5), (0.5, 1.5)])
def test_an_arm_that_is_told_to_jump_travels_there(keeper, stance, rise, swivel):
    wanted = stance.copy()
    ik.reach(wanted, h.ARM[0], vec.step(body.position(wanted, h.HAND[0]), vec.Y, rise))
    ik.swing(wanted, h.ARM[0], swivel)
    shown = following(keeper, stance, wanted, 30)
    assert np.linalg.norm(np.diff(shown[..., 4:], 2, axis=0), axis=-1).max() < BOUNDS["pop"][1]
    assert np.abs(shown[-1, :, 4:] - wanted[:, 4:]).max() < 0.002


@pytest.mark.parametrize(
    ("joint", "axis", "angle"),
    [
        (h.THIGH[0], vec.X, -1.6),
        (h.THIGH[1], vec.Z, -0.9),
        (h.THIGH[0], vec.Y, 1.3),
        (h.FOOT[1], vec.X, -0.7),
    ],
)
def test_a_leg_is_brought_back_into_range_and_the_chest_stays(keeper, stance, joint, axis, angle):
    low, high = np.array(list(anatomy.RANGES.values())).T

    def excess():
        angles = anatomy.joint_angles(stance[None])[0]
        return np.maximum(low - angles, angles - high).max()

    body.shift(stance, vec.Y)
    body.turn(stance, joint, quat.about(quat.rotate(body.rotation(stance, h.PARENTS[joint]), axis), angle))
    chest = stance[h.CHEST].copy()
    assert excess() > ANGLE_MARGIN
    limit_legs(stance, keeper.build.floors, 0 * PLANTED, SUPPLE)
    assert excess() < ANGLE_MARGIN and np.allclose(stance[h.CHEST], chest)


@pytest.mark.parametrize(("level", "offset"), [("pro", 0.0), ("beginner", 0.0), ("perfect", 0.3)])
def test_second_thoughts_keep_to_the_quality_bounds(level, offset):
    results = evaluate(cs.Keeper(level=level, offset=offset), suite("open-play", 40)).results
    assert np.count_nonzero(results["failures"] != "") <= 1 and results["pop"].max() < 0.12


def test_his_toes_tuck_under_without_a_flip_as_he_gets_up(keeper):
    assert largest_turn(cs.record(cs.Match(keeper), cs.Shot.at(2.6, 1.2)).bodies) < 35.0


def test_an_elbow_does_not_flip_when_he_lands_on_his_front_with_the_ball(data):
    keeper = cs.Keeper(clips=data / "keeper-clips", fill=False)
    replays = [cs.record(cs.Match(keeper), attempt.shot) for attempt in suite()[:40]]
    prone = [one for one in replays if one.decision.clip == "dive_mid_far"]
    assert sum(replay.outcome == "caught" for replay in prone) >= 4
    for replay in prone:
        assert replay.quality().failures == () and largest_turn(replay.bodies) < 45.0
