import numpy as np
import pytest

import cleansheet as cs
from cleansheet.editing import Recipe
from cleansheet.geometry.jit import uncounted_kernel
from cleansheet.keeper.coverage import coverage
from cleansheet.keeper.prepare.packing import packed
from cleansheet.keeper.warp_engine import BentSave
from cleansheet.motion import body, contacts
from cleansheet.motion import humanoid as h
from cleansheet.runtime import asset
from cleansheet.runtime.asset import opened
from cleansheet.runtime.warp.dive import Dive, reconstruct
from cleansheet.runtime.warp.zones import Fit


@pytest.fixture(scope="module")
def library():
    return cs.Keeper().library


@uncounted_kernel
def bend(dive, memory, index, fit):
    reconstruct(dive, opened(memory), index, fit, (0.0, 0.0, 0.0), 0.0)


def bent(library, **parts):
    """The longest left dive that has a step and a flight, with this edit."""
    index = max(
        (i for i, move in enumerate(library.moves) if move.launched and move.stride and move.side == 0),
        key=lambda i: (
            -abs(library.moves[i].reference.ball[0] - 2.6) - abs(library.moves[i].reference.ball[1] - 1.5)
        ),
    )
    fit, dive, saves = Fit.new(rate=parts.pop("rate", 1.0)), Dive.new(), packed(library)
    for name, value in parts.items():
        fit.edit[getattr(asset, name.upper())] = value
    bend(dive, saves.memory, index, fit)
    return BentSave(library.moves[index], dive, saves)


def at(dive, time):
    return dive.poses(np.array([time]))[0]


def test_no_edit_plays_the_reference(library):
    dive = bent(library)
    poses = dive.poses(dive.move.clip.times)
    assert np.abs(poses[..., 4:] - dive.move.bodies[..., 4:]).max() < 0.01


def test_two_saves_are_alike_only_with_the_same_edit(library):
    assert bent(library, across=0.1).is_like(bent(library, across=0.1))
    assert not bent(library, across=0.1).is_like(bent(library))


def test_root_position_and_foot_placement_move_together(library):
    plain, wide = bent(library), bent(library, across=0.2)
    planted = plain.move.stride[1] + 0.02
    moved = at(wide, planted)[list(h.TOE), 4] - at(plain, planted)[list(h.TOE), 4]
    assert moved[0] == pytest.approx(0.2, abs=0.02)
    assert at(wide, wide.edited.contact)[h.HIPS, 4] - at(plain, plain.edited.contact)[
        h.HIPS, 4
    ] == pytest.approx(0.2, abs=0.01)


def test_launch_angle_turns_the_body_and_its_velocity(library):
    plain, steep = bent(library), bent(library, angle=0.2)

    def angles(dive):
        pose, (vx, vy, _) = at(dive, dive.edited.take_off), dive.edited.velocity
        x, y, _ = pose[h.NECK, 4:] - pose[h.HIPS, 4:]
        return np.arctan2((y, vy), (x, vx))

    assert angles(steep) - angles(plain) == pytest.approx((0.2, 0.2), abs=0.01)


def test_take_off_speed_shortens_the_wind_up_and_lengthens_the_dive(library):
    plain, quick = bent(library), bent(library, rate=1.25, speed=0.4)
    assert quick.edited.take_off == pytest.approx(plain.edited.take_off / 1.25)
    assert at(quick, quick.edited.duration)[h.HIPS, 4] > at(plain, plain.edited.duration)[h.HIPS, 4] + 0.15


def test_an_edited_flight_is_a_true_parabola(library):
    dive = bent(library, angle=0.15, speed=0.3, spring=0.3, hang=0.05)
    times = np.linspace(dive.edited.take_off + 0.01, dive.edited.landing - 0.01, 20)
    centres = body.all_centres(dive.poses(times[6:]), library.build.masses)
    x, y = (np.polyfit(times[6:], centres[:, axis], 2)[0] for axis in (0, 1))
    assert (2 * x, 2 * y) == pytest.approx((0.0, -9.81), abs=0.3)


def test_planted_feet_stay_planted():
    replay = cs.record(cs.Match(cs.Keeper()), cs.Shot.at(2.3, 1.2))
    far_toe = replay.bodies[: round(60 * (replay.decision.start + 0.25)), h.TOE[1], 4:]
    assert np.ptp(far_toe, axis=0).max() < 1e-3


def test_edits_stay_within_their_bounds_for_a_ball_out_of_reach(library):
    match = cs.Match(cs.Keeper(), goal=cs.Goal(12.0, 4.0))
    replay = cs.record(match, cs.Shot.at(5.5, 3.5))
    dive = match.engine.dive
    low, high = library.zones[dive.edited.move].zone.bounds
    assert (
        (low <= dive.edited.fit.edit).all()
        and (dive.edited.fit.edit <= high).all()
        and dive.edited.fit.short > 1.0
    )
    assert replay.outcome == "goal" and replay.quality().hip_speed <= 5.5


def test_zones_follow_from_what_each_save_reaches(library):
    found = coverage(cs.Keeper(), columns=24, rows=8)
    np.testing.assert_array_equal(found.saves, found.saves[:, ::-1])
    reaches = {move.reference.name: np.abs(move.reference.ball[:2]) for move in library.moves}
    for row, column in np.ndindex(found.saves[:-1].shape):  # No save was made for the row under the bar.
        ball = abs(found.x[column]), found.y[row]
        assert np.linalg.norm(reaches[found.names[found.saves[row, column]]] - ball) < 0.9
    assert found.shares()["out_of_reach"] < 0.05


def test_the_thesis_engine_has_five_saves_and_mends_neither_flight_nor_feet():
    thesis, ours = cs.Keeper(engine="thesis"), cs.Keeper()
    assert len({move.reference.name for move in thesis.library.moves}) == 5
    targets = [(x, y) for x in (1.0, 2.0, 3.0) for y in (0.3, 1.2, 2.0)]
    failures = {}
    for keeper in (thesis, ours):
        replays = [cs.record(cs.Match(keeper), cs.Shot.at(x, y)) for x, y in targets]
        assert sum(replay.outcome != "goal" for replay in replays) >= 7
        failures[keeper.engine] = {name for replay in replays for name in replay.quality().failures}
    assert "gravity" in failures["thesis"] and failures["warp"] == set()


def test_the_head_turns_toward_the_ball():
    headings = []
    for x in (0.5, -0.5):
        match = cs.Match(cs.Keeper())
        match.step(0.1)
        match.place_ball((4.0 * x, 0.0, 3.0))
        pose = match.step(0.15).body
        headings.append(body.seen_from(pose, h.CHEST, body.point(pose, h.HEAD, (0.0, 0.0, 1.0)))[0])
    assert headings[0] > 0.15 and headings[1] < -0.15


def test_the_get_up_stays_on_the_ground_and_ends_facing_the_field():
    keeper = cs.Keeper()
    replay = cs.record(cs.Match(keeper), cs.Shot.at(-2.0, 0.4))
    rising = replay.bodies[round(60 * (replay.contact_time + 1.0)) :]
    assert contacts.clearance(rising, keeper.build.shape).max() < 0.03
    assert np.subtract(body.point(rising[-1], h.HIPS, (0.0, 0.0, 1.0)), rising[-1, h.HIPS, 4:])[2] > 0.8


def test_a_style_changes_every_save_and_he_still_saves():
    plain, slow = cs.Keeper(), cs.Keeper(style=Recipe([{"kind": "time", "speed": 0.9}]))
    for before, after in zip(plain.library.moves, slow.library.moves, strict=True):
        assert after.contact == pytest.approx(before.contact / 0.9, abs=0.02)
    assert cs.record(cs.Match(slow), cs.Shot.at(2.0, 1.0)).outcome == "caught"
