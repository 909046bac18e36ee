import numpy as np
import pytest
from editing.jumping import LANDING, TAKE_OFF, hop, place, rise

from cleansheet import formats
from cleansheet.editing import Recipe, ground_force, replay
from cleansheet.editing.momentum import angular_momenta
from cleansheet.editing.rebalance import build_of
from cleansheet.editing.subject import subject_of
from cleansheet.geometry import quaternions
from cleansheet.motion import body, contacts
from cleansheet.motion import humanoid as h
from cleansheet.motion.mass import standard_centre_of_mass
from cleansheet.motion.rig import measure


def launched(clip, **options):
    return replay(Recipe([{"kind": "trajectory", **options}]), clip)


def flight(clip):
    """The bodies of the one flight, and the build."""
    standard = subject_of(clip).standard
    build, bodies = build_of(standard.skeleton), body.bodies_of(standard)
    ((start, stop),) = build.flights(bodies, clip.fps)
    return bodies[start : stop + 1], build


@pytest.mark.parametrize("height", [0.5, 2.0, 8.0])
def test_height_sets_the_parabola_the_flight_time_and_the_crouch(height):
    source = hop()
    edited = launched(source, height=height)
    clip = edited.clip
    assert rise(clip) == pytest.approx(height * rise(source), rel=0.06)
    assert edited.time_of(LANDING) - edited.time_of(TAKE_OFF) == pytest.approx(0.6 * height**0.5, abs=0.02)
    assert measure(clip).gravity == pytest.approx(9.81, abs=0.05)
    deeper = place(source, 0.7, "Hips")[1] - place(clip, 0.7, "Hips")[1]
    assert deeper * np.sign(height - 1) > 0.03
    assert np.ptp(clip.world_positions()[:48, h.TOE], axis=0).max() < 1e-3
    assert clip.world_positions()[-1] == pytest.approx(source.world_positions()[-1], abs=1e-3)


def test_a_flip_keeps_its_angular_momentum_and_lands_on_its_feet():
    source = hop(flips=1)
    edited = launched(source, height=3)
    before, after = (
        angular_momenta(bodies, build.masses, 60.0)[0] for bodies, build in map(flight, (source, edited.clip))
    )
    assert np.ptp(before[:, 0]) > 0.3 * abs(before[:, 0].mean())
    assert np.ptp(after, axis=0).max() < 0.02 * abs(after[:, 0].mean())
    assert flight(edited.clip)[0][-1, h.HIPS, :4] == pytest.approx(
        flight(source)[0][-1, h.HIPS, :4], abs=0.01
    )


def test_distance_and_push_move_the_landing_and_all_after_it():
    source = hop(forward=1.0)
    moved = place(launched(source, distance=2, push=[0.5, 0, 0]).clip, 9, "LeftFoot") - place(
        source, 9, "LeftFoot"
    )
    assert moved == pytest.approx((0.3, 0, 0.6), abs=0.03)


def test_the_ground_force_is_his_weight_at_rest_nothing_in_the_air_and_more_for_a_higher_jump():
    source = hop()
    usual, more = ground_force(source), ground_force(launched(source, height=3).clip)
    assert usual[3] == pytest.approx((0, 1, 0)) and np.abs(more[55:100]).max() < 1e-6
    assert more[40:53, 1].sum() > 1.5 * usual[40:53, 1].sum()


def test_stride_scales_a_leap_and_keeps_the_feet_still():
    source = hop(forward=1.0)
    clip = launched(source, stride=1.5).clip
    before, after = (np.ptp(standard_centre_of_mass(c)[[0, -1], 2]) for c in (source, clip))
    assert after == pytest.approx(1.5 * before, abs=0.01)
    assert np.ptp(clip.world_positions()[:45, h.TOE], axis=0).max() < 1e-3


@pytest.mark.parametrize(
    ("file", "take", "height"),
    [
        ("cmu/amc/16_01.amc", None, 0.5),
        ("cmu/amc/16_01.amc", None, 2.0),
        ("characters/human-addon-animations.glb", "Backflip", 1.5),
    ],
)
def test_real_jumps_fall_as_they_should_do_not_skate_and_land_upright(data, file, take, height):
    source = formats.load(data / file, take=take)
    clip = launched(source, height=height).clip
    assert measure(clip).gravity == pytest.approx(9.81, abs=0.3)
    assert measure(clip).skate <= measure(source).skate
    before, after = (build.centres(bodies)[:, 1] for bodies, build in map(flight, (source, clip)))
    assert after.max() - before[0] == pytest.approx(height * (before.max() - before[0]), rel=0.08)
    landed = flight(clip)[0][-1]
    assert landed[h.HIPS, 5] - landed[h.FOOT, 5].min() > 0.7
    assert quaternions.rotate(subject_of(clip).standard.rotations[-1, h.HIPS], (0, 1, 0))[1] > 0.95


@pytest.mark.parametrize("stride", [0.6, 1.3])
def test_a_real_walk_takes_longer_or_shorter_steps(data, stride):
    source = subject_of(formats.load(data / "cmu/bvh/07_01.bvh")[1:]).standard
    clip = launched(source, stride=stride).clip
    before, after = (np.linalg.norm(place(c, 9, "Hips") - place(c, 0, "Hips")) for c in (source, clip))
    assert after == pytest.approx(stride * before, rel=0.02)
    planted = contacts.foot_contacts(source)
    slow, still = (
        contacts.speeds(c.world_positions()[:, h.TOE], c.fps)[planted].mean() for c in (source, clip)
    )
    assert still < 1.5 * slow
