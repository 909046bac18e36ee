import numpy as np
import pytest

import cleansheet as cs
from cleansheet.app.simulate import built_in_get_ups
from cleansheet.control import Reactor
from cleansheet.control.reactions_library import Library
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.physics import Physique
from cleansheet.synthesis import facing, simple_walk

WALK = simple_walk(duration=3.0)
PHYSIQUE = Physique.of(WALK)


@pytest.fixture(scope="module")
def reactor():
    return Reactor([WALK], get_ups=built_in_get_ups(PHYSIQUE), physique=PHYSIQUE)


def played(reactor, pushes, seconds):
    """Joints (frames, 22, 3), and the states in their order."""
    reactor.restart()
    joints, states = [], ["playing"]
    for frame in range(round(60 * seconds)):
        if frame in pushes:
            reactor.push(*pushes[frame])
        joints.append(reactor.step().world_positions()[: h.BODY])
        states += [reactor.state] * (reactor.state != states[-1])
    return np.array(joints), states


def pop(joints):
    return np.linalg.norm(np.diff(joints, 2, axis=0), axis=-1).max()


def test_the_closest_frame_is_found_wherever_he_is():
    bodies = body.bodies_of(WALK[20:22])
    for pose in bodies:
        facing.move(pose, (3.0, 2.0, -1.0))
    entry, distance = Library([simple_walk(speed=0.3), WALK], PHYSIQUE.rig).closest(*bodies, 1 / 60)
    found = np.empty((h.BODY, 7))
    entry.advance(0.0, found, np.zeros(2, dtype=bool))
    assert distance < 0.01 and found[:, 4:] == pytest.approx(bodies[1, :, 4:], abs=0.01)


@pytest.mark.parametrize(("tuning", "stiff"), [("strength", 5.0), ("damping", 3.0)])
def test_firmer_servos_give_less_to_a_push(reactor, tuning, stiff):
    def hand_after(impulse, **options):
        reactor.restart()
        reactor.push("LeftHand", impulse, **options)
        return reactor.step(0.2).world_positions()[h.HAND[0]]

    soft, firm = (
        np.linalg.norm(hand_after((5, 0, 0), **options) - hand_after((0, 0, 0), **options))
        for options in ({}, {tuning: stiff})
    )
    assert firm < 0.8 * soft


def test_left_alone_he_walks_on_past_the_end_of_his_clip(reactor):
    joints, states = played(reactor, {}, 6.0)
    assert (
        states == ["playing"] and joints[-1, h.HIPS, 2] == pytest.approx(7.2, abs=0.2) and pop(joints) < 0.05
    )


def test_harder_pushes_give_larger_reactions(reactor):
    runs = [played(reactor, {30: ("chest", (size, 0, 0))}, 1.5) for size in (10, 25, 50)]
    sways = [joints[:, h.HEAD, 0].max() for joints, _ in runs]
    assert 0 < sways[0] < sways[1] < sways[2]
    assert all(states == ["playing", "hit", "recovering", "playing"] for _, states in runs)


@pytest.mark.parametrize("impulse", [(150, 0, 0), (0, 0, 150), (0, 0, -170)])
def test_after_a_hard_hit_he_falls_gets_up_and_walks_on(reactor, impulse):
    joints, states = played(reactor, {30: ("chest", impulse)}, 7.5)
    assert states == ["playing", "hit", "falling", "rolling", "getting up", "playing"]
    assert joints[:, h.HEAD, 1].min() < 0.4 and joints[-1, h.HEAD, 1] > 1.5
    assert pop(joints) < 0.1 and joints[..., 1].min() > -0.01


def test_he_can_be_pushed_in_any_state(reactor):
    pushes = dict.fromkeys((20, 25, 45, 70, 130, 260, 330), ("Hips", (60, 0, 0)))
    joints, states = played(reactor, pushes, 12.0)
    assert states[-1] == "playing" and joints[-1, h.HEAD, 1] > 1.5 and pop(joints) < 0.1


def test_with_no_get_up_he_stays_down():
    joints, states = played(Reactor([WALK], physique=PHYSIQUE), {5: ("chest", (150, 0, 0))}, 3.5)
    assert states[-1] == "down" and joints[-1, h.HIPS, 1] < 0.4


def test_a_bad_push_changes_nothing(reactor):
    reactor.restart()
    for joint, impulse in (("tail", (1, 0, 0)), ("Head", (1, 0)), ("Head", (np.inf, 0, 0))):
        with pytest.raises(cs.InputError):
            reactor.push(joint, impulse)
    assert reactor.state == "playing"
