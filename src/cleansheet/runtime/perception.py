"""Sensing: from what he is shown to a `Belief`. Below perfect he uses only the ball's positions."""

import math
from typing import Annotated

from cleansheet.football import ball as physics
from cleansheet.football.aim import kick_for_time
from cleansheet.football.ball import POSITION, RADIUS, SPIN, VELOCITY
from cleansheet.football.collisions import OVER_THE_LINE
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Record, Vector, assign, clear
from cleansheet.geometry.vec import Vec
from cleansheet.runtime import flights, kalman, random
from cleansheet.runtime.flights import Flight
from cleansheet.runtime.kalman import Estimate
from cleansheet.runtime.random import Generator
from cleansheet.runtime.settings import Settings, knows_the_shot

NOTHING, SEEN, GUESSED = range(3)
"""What a belief's flight is."""

_GLIMPSE = 1.0 / 60.0  # s between two sights of the ball
_SIGHTS = 128  # that can be on their way to him: enough for the slowest reaction, of 2 s
_FIRST_SIGHT = 3  # glimpses of a new flight that he needs before he acts on it
_GOOD_LOOK = 8  # glimpses after which noise cannot make a still ball seem to move
_RETHINK = 4  # glimpses between readings
# A leg answers later than a hand. The seconds are a fit to the share of real open-play shots that is saved.
LEGS_LAG = 0.025
_ROUGHLY = 0.45  # m within which he must know where the ball is going, to act on it
_NO_TIME = 0.5  # s of flight under which he acts all the same
_MOVING = 1.5  # m/s from which a ball has been played
_PUT_DOWN = 1.5  # m from where it should be at which a ball has been put somewhere else
_BEHIND_THE_NET = -1.5  # m, the z beyond which a ball may have gone round the goal or over it
_HANGING = 0.7  # s in the air after which his hands go by the speed that a ball has, and not that of its kick
_REFERENCE_SPEED = 20.0  # m/s at which `Skill.hand_error` is stated

# A perfect keeper follows the ball with our physics, and is told afresh when it does something else.
_STRUCK = 0.8  # m/s that it gains on him in one tick
_ASTRAY = 0.005  # m
_SOONEST = 0.095  # s between two tellings of a ball that is only drifting
_LATEST = 2.0  # s, so that a long flight does not outrun his reading
_MOST_BEND = 15.0  # m/s²: more than the air does to the hardest shot

# At a penalty he commits sideways before he can know (Higueras-Herbada et al. 2020).
_GOES_EARLY = 0.615  # share of penalties (after Bransen 2025)
_HEAD_START = 0.22  # s before the kick, from the same
_CHOOSING_HEIGHT = 0.245  # s after a firm one until he, having gone, picks his height (the first study)
_STAYS = 0.08  # Assumed: the share for which he stands and waits. For the rest he goes as the ball is struck.
# The kick that he expects. These three are a fit to the share of real penalties that is saved.
_GUESS_HIGH = 0.9  # m: a middle height, from which he can still go low or high
_GUESS_WIDE = 0.32  # of the goal's width, from its middle
_GUESS_PACE = 11.0 / 0.51  # m/s toward the goal
_GUESS_LASTS = 1.0  # s after the kick was due


class Scene(Record):
    """What he is shown in a tick."""

    ball: Annotated[Floats, 3, 3]
    """Position, velocity and spin."""
    carried: bool
    """Whether someone has the ball, or play is stopped: it is then no shot, however it moves."""
    rival: float
    """Metres from the ball to the nearest other player."""
    may_handle: bool
    goal_given: bool
    """Whether a referee has given one. Without a referee he sees the ball go in."""


class Belief(Record):
    ball: Vector
    """Where he thinks that it is now."""
    kind: int
    flight: Flight
    version: int
    """Counts his readings. A new one is a reason to think again."""
    hand_errors: Annotated[Floats, 2, 3]
    """By how much each hand will miss its target, for this flight."""
    slips: Annotated[Floats, 2, 2, 3]
    """What was drawn for each: the direction of its offset, and its error in standard deviations."""
    played: bool
    """Whether he has seen the ball in play since it was last put down or carried."""
    told: bool
    """Whether the host writes all of the above itself, and he senses nothing."""
    estimate: Estimate
    glimpses: int
    """Of this flight, so far."""
    rethink: float
    """When the next reading is due."""
    drift: Vector
    """For a perfect keeper: the ball's velocity, less what he expected."""
    sights: Annotated[Floats, _SIGHTS, 4]
    """A ring of positions and their times, that have yet to reach him."""
    shown: int
    taken: int
    """How many have gone into that ring, and come out."""
    next_glimpse: float
    guess_at: float
    """When he goes for the penalty that he expects. Infinite for none."""
    kick: float
    guess: Vector
    """That kick's time, and the velocity that he guesses."""
    shot_at: float
    """When he has been told that a shot will be struck."""
    in_goal: bool
    conceded_at: float
    """When he knew that the last goal was one."""
    entry: Vector
    """Where he then thought that the ball was."""


@kernel
def start(belief: Belief, ball: Vec) -> None:
    """He has been looking at a still `ball`."""
    vec.store(belief.ball, ball)
    vec.store(belief.estimate.position, ball)
    belief.glimpses = _FIRST_SIGHT


@kernel
def sense(belief: Belief, scene: Scene, settings: Settings, dice: Generator, time: float, eye: Vec) -> None:
    if belief.told:
        return
    _notice_goal(belief, scene, settings, time)
    if time >= belief.guess_at:
        kicked = (0.0, RADIUS, settings.penalty_spot), vec.of(belief.guess), vec.ZERO
        _read(belief, GUESSED, belief.kick, kicked, vec.ZERO)
        belief.guess_at = math.inf
    if knows_the_shot(settings):
        _know(belief, scene, settings, dice, time)
    else:
        _watch(belief, vec.at(scene.ball, POSITION), settings, dice, time, eye)
    if scene.carried:
        belief.played = False
    if (scene.carried and belief.kind == SEEN) or (
        belief.kind == GUESSED and time > belief.kick + _GUESS_LASTS
    ):
        belief.kind = NOTHING


@kernel
def face_penalty(belief: Belief, settings: Settings, dice: Generator, kick: float) -> None:
    """The taker runs up, to kick at the time `kick`. The keeper may pick a side, knowing nothing."""
    habit, side = random.uniform(dice), math.copysign(1.0, random.uniform(dice) - 0.5)
    belief.guess_at, belief.conceded_at, belief.kick = math.inf, -math.inf, kick
    if habit < 1.0 - _STAYS and not knows_the_shot(settings):
        spot, target = (
            (0.0, RADIUS, settings.penalty_spot),
            (side * _GUESS_WIDE * settings.width, _GUESS_HIGH, 0.0),
        )
        vec.store(belief.guess, kick_for_time(spot, target, vec.ZERO, settings.penalty_spot / _GUESS_PACE))
        belief.guess_at = kick - _HEAD_START * (habit < _GOES_EARLY)


@kernel
def expect_shot(belief: Belief, kick: float) -> None:
    """He is told that a shot will be struck at the time `kick`."""
    belief.shot_at, belief.conceded_at = kick, -math.inf


@kernel
def until_legs_answer(belief: Belief, settings: Settings) -> float:
    """Seconds before he can begin a dive for a flight that he has only just seen."""
    if belief.kind != SEEN or belief.told or knows_the_shot(settings):
        return 0.0
    return max(LEGS_LAG - max(belief.glimpses - _FIRST_SIGHT, 0) * _GLIMPSE, 0.0)


@kernel
def forget(belief: Belief) -> None:
    """The ball has been put down for another shot."""
    belief.kind, belief.played, belief.guess_at = NOTHING, False, math.inf
    belief.shot_at = belief.conceded_at = -math.inf


@kernel
def stop_guessing(belief: Belief) -> None:
    """There will be no penalty after all."""
    belief.kind, belief.guess_at = NOTHING if belief.kind == GUESSED else belief.kind, math.inf


@kernel
def _notice_goal(belief: Belief, scene: Scene, settings: Settings, time: float) -> None:
    x, y, z = vec.at(scene.ball, POSITION)
    inside = abs(x) < 0.5 * settings.width and y < settings.height and _BEHIND_THE_NET < z < OVER_THE_LINE
    in_goal = scene.goal_given or (inside and belief.played)
    if in_goal and not belief.in_goal:
        belief.conceded_at = time
        assign(belief.entry, belief.ball)
    belief.in_goal = scene.goal_given or inside


@kernel
def _know(belief: Belief, scene: Scene, settings: Settings, dice: Generator, time: float) -> None:
    """The thesis's keeper, who is told the ball's velocity and spin."""
    ball, estimate = physics.read(scene.ball), belief.estimate
    vec.store(belief.ball, ball[POSITION])
    if scene.carried:
        return
    was_still = vec.length(vec.of(estimate.velocity)) < _MOVING
    kalman.predict(estimate, time)
    drift = vec.sub(ball[VELOCITY], vec.of(estimate.velocity))
    astray, since = vec.distance(ball[POSITION], vec.of(estimate.position)), time - belief.flight.start
    moving, fresh = vec.length(ball[VELOCITY]) >= _MOVING, belief.kind != SEEN or astray > _PUT_DOWN
    belief.played = moving or (belief.played and not fresh)
    if fresh or vec.distance(drift, vec.of(belief.drift)) > _STRUCK:
        if fresh or was_still:
            _misjudge(belief, dice)
        clear(estimate.bend)
    elif since > _LATEST or (astray > _ASTRAY and since > _SOONEST):
        bend = vec.step(vec.of(estimate.bend), drift, 1.0 / since)
        rolling = ball[POSITION][1] < RADIUS + _ASTRAY
        vec.store(
            estimate.bend, vec.scale(vec.unit(bend), 0.0 if rolling else min(vec.length(bend), _MOST_BEND))
        )
    else:
        vec.store(belief.drift, drift)
        return
    assign(estimate.position, scene.ball[POSITION])
    assign(estimate.velocity, scene.ball[VELOCITY])
    assign(estimate.spin, scene.ball[SPIN])
    clear(belief.drift)
    _scale_errors(belief, settings, vec.length(ball[VELOCITY]))
    _read(belief, SEEN, time, ball, vec.of(estimate.bend))


@kernel
def _watch(belief: Belief, ball: Vec, settings: Settings, dice: Generator, time: float, eye: Vec) -> None:
    """Each sight of the ball reaches him late, and blurred by its distance from his `eye`."""
    if time >= belief.next_glimpse - 1e-9:
        belief.next_glimpse = max(belief.next_glimpse, time - _GLIMPSE) + _GLIMPSE
        vec.put(belief.sights, belief.shown % _SIGHTS, ball)
        belief.sights[belief.shown % _SIGHTS, 3] = time
        belief.shown += 1
    delay = max(settings.reaction - _FIRST_SIGHT * _GLIMPSE, 0.0)
    while belief.taken < belief.shown and belief.sights[belief.taken % _SIGHTS, 3] <= time - delay + 1e-9:
        sight, then = vec.at(belief.sights, belief.taken % _SIGHTS), belief.sights[belief.taken % _SIGHTS, 3]
        belief.taken += 1
        noise = settings.reading * max(vec.distance(sight, eye), 1.0) + 1e-4
        surprise = kalman.update(belief.estimate, vec.step(sight, random.normal(dice), noise), noise, then)
        belief.glimpses = 1 if surprise else belief.glimpses + 1
        if surprise > _PUT_DOWN:
            belief.played = False
        if belief.glimpses >= _FIRST_SIGHT:
            _take_in(belief, settings, dice, delay, eye)


@kernel
def _take_in(belief: Belief, settings: Settings, dice: Generator, delay: float, eye: Vec) -> None:
    estimate, time = belief.estimate, belief.estimate.time
    position, velocity = vec.of(estimate.position), vec.of(estimate.velocity)
    # He knows that what he sees is old, and looks for the ball where it must be by now.
    vec.store(belief.ball, vec.step(position, velocity, delay))
    speed = vec.length(velocity)
    if belief.glimpses == _FIRST_SIGHT:
        _misjudge(belief, dice)
        _scale_errors(belief, settings, speed)
        belief.rethink = time
    belief.played |= speed >= _MOVING and belief.glimpses >= _GOOD_LOOK
    if speed < _MOVING and not belief.played:
        belief.kind = GUESSED if belief.kind == GUESSED else NOTHING
        return
    flight = vec.distance(position, eye) / max(speed, 1e-9)
    sure = math.sqrt(estimate.covariance[1, 1]) * min(flight, 1.0) < _ROUGHLY or flight < _NO_TIME
    if belief.kind == GUESSED and flight - delay < _NO_TIME:
        sure = time + delay >= belief.kick + _CHOOSING_HEIGHT
    if time >= belief.rethink and sure:  # He does not act on a first blur, unless the ball is upon him.
        belief.rethink = time + (_RETHINK - 0.5) * _GLIMPSE
        if estimate.hung > _HANGING:
            _scale_errors(belief, settings, speed)
        _read(belief, SEEN, time, (position, velocity, vec.of(estimate.spin)), vec.of(estimate.bend))


@kernel
def _read(belief: Belief, kind: int, time: float, ball: physics.Ball, bend: Vec) -> None:
    belief.kind = kind
    belief.version += 1
    flights.trace(belief.flight, time, ball, bend)


@kernel
def _misjudge(belief: Belief, dice: Generator) -> None:
    """Draw the hands' errors for a new flight. Most of a misjudgement is common to both."""
    common = random.normal(dice)
    for side in range(2):
        vec.put(belief.slips[side], 0, vec.unit(random.normal(dice)))
        vec.put(belief.slips[side], 1, vec.step(vec.scale(common, 0.95), random.normal(dice), 0.3))


@kernel
def _scale_errors(belief: Belief, settings: Settings, speed: float) -> None:
    """The faster the ball is going, the less sure his hands are."""
    for side in range(2):
        wide, slip = vec.scale(vec.at(belief.slips[side], 0), settings.offset), vec.at(belief.slips[side], 1)
        vec.put(
            belief.hand_errors, side, vec.step(wide, slip, settings.hand_error * speed / _REFERENCE_SPEED)
        )
