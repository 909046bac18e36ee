"""Draws docs/images/job_*.jpg: each action of docs/goalkeeping.md, from the side and from the front."""

import sys
from itertools import count
from pathlib import Path

import numpy as np
from PIL import Image

import cleansheet as cs
from cleansheet.keeper.evaluation import suite
from cleansheet.keeper.evaluation.staging import stage
from cleansheet.keeper.replay import Replay
from cleansheet.render import contact_sheet

FOLDER = Path(__file__).parents[1] / "docs" / "images"
KEEPER = cs.Keeper(level="pro")
STILLS, WIDTH = 5, 1000


def played(match, seconds):
    return Replay.of(match, [match.step(0), *(match.step() for _ in range(60 * seconds))], undecided=True)


def going(to, ball=(0, 0.11, 24)):
    match = cs.Match(KEEPER)
    match.order("go", to=(0, 0, 6))
    match.place_ball(ball)
    match.step(1.0)
    match.order("go", to=to)
    return played(match, 4)


def sending(order, distance):
    match = cs.Match(KEEPER)
    if order == "kick":
        match.place_ball((0, 0.11, 5.5))
    else:
        match.shoot(cs.Shot.at(0, 1.2, speed=19, origin=(0, 0.11, 18)))
    match.step(4.0)
    match.order(order, to=(0, 0, distance))
    replay = played(match, 5)
    return replay, next(event.time for event in replay.events if event.kind == "release")


def near_post():
    replay = cs.record(cs.Match(KEEPER), cs.Shot.at(3.2, 1.5, speed=25, origin=(11.5, 0.11, 3.8)))
    return replay, replay.contact_time


def scene(name, event, activity, above=0.0):
    """The first of a suite in which he does that, and it comes off."""
    for index in count():
        replay, _, succeeded = stage(KEEPER, suite(name, index + 1)[index], cs.Goal(), index)
        for one in replay.events:
            doing = replay.activities[round(60 * one.time)]
            if succeeded and one.kind == event and doing == activity and one.position[1] > above:
                return replay, one.time


# Each gives a replay and its moment, and has the seconds before and after that to show.
ACTIONS = {
    "sprint": (lambda: (going((0, 0, 23)), 2.0), 0.1, 0.1),
    "walk": (lambda: (going((0, 0, 14), (0, 0.11, 70)), 2.0), 0.25, 0.25),
    "cross_step": (lambda: (going((4, 0, 6)), 0.7), 0.4, 0.4),
    "back_pedal": (lambda: (going((0, 0, 2)), 0.8), 0.2, 0.2),
    "spread": (lambda: scene("one-on-one", "touch", "spread"), 0.3, 0.2),
    "near_post": (near_post, 0.35, 0.15),
    "smother": (lambda: scene("one-on-one", "catch", "smother"), 0.4, 0.3),
    "claim": (lambda: scene("crosses", "catch", "jump", 2.35), 0.45, 0.4),
    "punch": (lambda: scene("crosses", "punch", "jump"), 0.4, 0.15),
    "second_save": (lambda: scene("rebounds", "touch", "spread"), 0.6, 0.15),
    "roll": (lambda: sending("roll", 18), 0.5, 0.2),
    "throw": (lambda: sending("throw", 28), 0.45, 0.15),
    "punt": (lambda: sending("punt", 50), 0.45, 0.1),
    "kick": (lambda: sending("kick", 50), 0.4, 0.1),
}


def draw(name):
    make, before, after = ACTIONS[name]
    replay, moment = make()
    times = moment + np.array([-before, -0.6 * before, -0.25 * before, 0.0, after])
    rows = [
        contact_sheet(replay.clip, ball=replay.ball, times=times, columns=STILLS, view=view)
        for view in ("side", "front")
    ]
    sheet = Image.fromarray(np.vstack(rows))
    sheet.resize((WIDTH, WIDTH * sheet.height // sheet.width)).save(FOLDER / f"job_{name}.jpg", quality=72)


if __name__ == "__main__":
    for action in sys.argv[1:] or ACTIONS:
        draw(action)
