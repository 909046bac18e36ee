import copy
import hashlib
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from keeper.own_ball import FAR_END, at_far_end, kicked, moved

import cleansheet as cs
from cleansheet.control import Controller
from cleansheet.keeper import snapshots
from cleansheet.keeper.evaluation import suite

RALLY = 240  # frames from one shot to the next


def host(kind, engine, seed=0):
    keeper = cs.Keeper(engine=engine, level="pro")
    return cs.Match(keeper, seed=seed) if kind == "match" else cs.LiveKeeper(keeper, seed=seed, **FAR_END)


def step(played, frame, ball):
    """One frame of a rally that depends only on its number and the game's `ball`. Returns the next."""
    dt, shot = (1 / 60, 1 / 45, 1 / 100)[frame % 3], suite("open-play")[3 + frame // RALLY].shot
    if isinstance(played, cs.Match):
        if frame % RALLY == 0:
            played.shoot(shot)
        return played.step(dt)
    if frame % RALLY == 0:
        origin = np.array(at_far_end(shot.position))
        return played.step(dt, origin, kicked(origin, at_far_end((1.9, 0.9, 0.0)), 1.0))
    return played.step(dt, *moved(*ball, dt))


def run(played, frames, ball):
    """A hash of each frame, and the snapshot and the game's ball before it."""
    for number in frames:
        before = played.snapshot(), ball
        frame = step(played, number, ball)
        ball = frame.ball, frame.ball_velocity
        shown = frame.body, frame.pose.rotations, *ball, frame.ball_rotation, frame.time, frame.held
        told = repr((frame.events, frame.activity)).encode()
        yield hashlib.sha256(b"".join(np.array(part).tobytes() for part in shown) + told).digest(), before


def resume(kind, engine, first, count, snapshot, ball):
    """In a keeper who began with another seed."""
    played = host(kind, engine, seed=99)
    played.restore(snapshot)
    return list(run(played, range(first, first + count), ball))


@pytest.mark.parametrize("engine", ["warp", "physics"])
@pytest.mark.parametrize("kind", ["match", "live"])
def test_restored_at_any_frame_he_goes_on_as_if_unbroken_and_in_another_process_too(kind, engine):
    length, count, tries = (3 * RALLY, 120, 12) if engine == "warp" else (RALLY + 60, 40, 6)
    played = host(kind, engine)
    whole = list(run(played, range(length), None))
    firsts = np.random.default_rng(7).integers(0, length - count, tries).tolist()
    jobs = [(kind, engine, first, count, *whole[first][1]) for first in firsts]
    program = (
        "import pickle, sys; from keeper.test_snapshots import resume; "
        "pickle.dump([resume(*job) for job in pickle.load(sys.stdin.buffer)], sys.stdout.buffer)"
    )
    answer = subprocess.check_output(
        [sys.executable, "-c", program], input=pickle.dumps(jobs[::2]), cwd=Path(__file__).parents[1]
    )
    again = list(zip(firsts[::2], pickle.loads(answer), strict=True))
    for first in firsts[1::2]:  # And the same keeper, rolled back.
        played.restore(whole[first][1][0])
        again.append((first, list(run(played, range(first, first + count), whole[first][1][1]))))
    for first, frames in again:
        assert [shown for shown, _ in frames] == [shown for shown, _ in whole[first : first + count]]
        if engine == "warp":
            assert frames[-1][1][0] == whole[first + count - 1][1][0]
    assert max(len(before[0]) for _, before in whole) < (64_000 if engine == "warp" else 1_000_000)


@pytest.mark.parametrize("engine", ["warp", "physics"])
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda match: pickle.loads(pickle.dumps(match))])
def test_a_copy_of_a_match_is_small_and_exact(engine, duplicate):
    match = cs.Match(cs.Keeper(engine=engine))
    match.shoot(cs.Shot.at(2.6, 1.2))
    match.step(1.2)  # In the air with the ball.
    twin = duplicate(match)
    assert len(pickle.dumps(match)) < (64_000 if engine == "warp" else 1_000_000)
    for _ in range(12):
        assert np.array_equal(match.step(0.25).body, twin.step(0.25).body)
    assert (twin.outcome, twin.contact_time, twin.time) == (match.outcome, match.contact_time, match.time)


class Idle(Controller):
    name = "idle"

    def preconditions(self, now):
        return False

    def act(self, now):
        return now.sim.targets


def test_a_controller_of_the_users_is_copied_with_the_match_and_needed_to_restore_it():
    match, bare = host("match", "physics"), host("match", "physics")
    match.engine.supervisor.controllers.append(Idle())
    assert isinstance(copy.deepcopy(match).engine.supervisor.controllers[-1], Idle)
    with pytest.raises(cs.InputError, match="other controllers"):
        bare.restore(match.snapshot())


def test_a_snapshot_that_names_anything_but_a_controller_is_refused():
    match = host("match", "physics")
    with pytest.raises(cs.InputError):
        match.restore(snapshots.pack(match._memory, pickle.dumps(Path("anywhere"))))


def test_a_snapshot_that_does_not_fit_is_refused_and_changes_nothing():
    match = cs.Match()
    match.shoot(cs.Shot.at(2, 1))
    match.step(0.5)
    good = match.snapshot()
    for snapshot, words in [
        (cs.Match(cs.Keeper(engine="thesis")).snapshot(), "another keeper"),
        (cs.Match(cs.Keeper(level="pro")).snapshot(), "another skill"),
        (cs.Match(goal=cs.Goal(3, 2)).snapshot(), "another goal"),
        (cs.LiveKeeper().snapshot(), "only a LiveKeeper"),
        (good[:8] + b"0" * 16 + good[24:], "another version"),
        (good[:-9], "cut or changed"),
        (good[:999] + bytes([good[999] ^ 1]) + good[1000:], "cut or changed"),
        (b"", "no snapshot"),
        (None, "no snapshot"),
    ]:
        with pytest.raises(cs.InputError, match=words):
            match.restore(snapshot)
        assert match.snapshot() == good
