import numpy as np
import pytest
from synthesis.walkers import DT, clip_of, elsewhere, foreign, pop, track, walk

from cleansheet.errors import InputError
from cleansheet.motion.rig import measure
from cleansheet.synthesis import StateMachine, Transition


def machine(*transitions, **options):
    clips = {"walk": walk(duration=1.0), "turn": elsewhere(walk(turn=1.0, duration=1.0, fps=25.0))}
    return StateMachine(clips, transitions, **{"start": "walk", **options})


def states(machine, frames):
    return [machine.step(DT) and machine.state for _ in range(frames)]


def test_a_trigger_is_taken_at_once_and_used_up():
    m = machine(Transition("walk", "turn", trigger="left"), Transition("turn", "walk", exit_time=0.5))
    assert set(states(m, 10)) == {"walk"}
    m.fire("left")
    seen = states(m, 60)
    assert seen[0] == "turn" and seen.count("turn") == pytest.approx(30, abs=1) and seen[-1] == "walk"


def test_an_early_trigger_waits_for_the_exit_time():
    m = machine(Transition("walk", "turn", trigger="left", exit_time=0.75))
    m.fire("left")
    assert states(m, 60).index("turn") == pytest.approx(45, abs=1)


def test_a_condition_opens_a_transition_from_any_other_state():
    ready = []
    m = machine(Transition(None, "turn", when=lambda: bool(ready)))
    assert set(states(m, 5)) == {"walk"}
    ready.append(True)
    poses = [m.step(DT) for _ in range(60)]
    assert m.state == "turn" and track(clip_of(poses))[-1, 1] > 0.8  # It was not restarted at every step.


def test_a_loop_walks_on_and_any_other_state_holds():
    looping, once = machine(loops=["walk"]), machine()
    clips = [clip_of([m.step(DT) for _ in range(300)]) for m in (looping, once)]
    assert [track(clip)[-1, 2] for clip in clips] == pytest.approx([6.0, 1.2], abs=0.1)
    assert pop(clips[0]) < 0.06


def test_other_skeletons_and_rates_play_on_the_first():
    start = foreign(walk(duration=1.0, fps=30.0))
    clips = {"walk": start, "turn": elsewhere(walk(turn=1.0, duration=2.0))}
    m = StateMachine(clips, [Transition("walk", "turn", exit_time=0.8)], start="walk")
    played = clip_of([m.step(DT) for _ in range(150)])
    quality = measure(played)
    assert played.skeleton is start.skeleton and m.state == "turn"
    assert quality.pop < 0.1 and quality.skate < 0.05 and quality.stretch < 1e-3
    assert np.ptp(track(played)[:, 1]) > 1.4


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: machine(start="run"), "no state 'run'. The states are walk, turn"),
        (lambda: machine(Transition("walk", "run")), "no state 'run'"),
        (lambda: machine(loops=["run"]), "no state 'run'"),
        (lambda: machine(Transition("walk", "turn", trigger="left")).fire("right"), "Use left"),
        (lambda: Transition("walk", "turn", half_life=0), "half_life"),
        (lambda: machine().step(0.0), "dt"),
    ],
)
def test_mistakes_are_named(make, words):
    with pytest.raises(InputError, match=words):
        make()
