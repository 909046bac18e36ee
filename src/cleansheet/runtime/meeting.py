"""What the decisions away from his line share: where he expects the ball, and beginning a technique."""

from cleansheet.football import ball as physics
from cleansheet.football.ball import POSITION, RADIUS
from cleansheet.geometry import vec
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import assign
from cleansheet.geometry.vec import Vec
from cleansheet.runtime import flights, players
from cleansheet.runtime.asset import Header
from cleansheet.runtime.flights import PATH_STEP, Flight
from cleansheet.runtime.intent import PERFORM, RUN
from cleansheet.runtime.mind import Mind, resolve
from cleansheet.runtime.perception import SEEN, Belief, Scene
from cleansheet.runtime.players import PLAYING_DISTANCE
from cleansheet.runtime.settings import Settings, knows_the_shot
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

LOOK = 4.0 * PATH_STEP - 1e-6  # s between two looks at a ball that he may come for

STAYS, COMES, SAVES = range(3)
"""What he decides about such a ball. For the last he wants an offer."""

SAFE = 0.45  # m in front of the line at which he must meet a ball, and come down, to hold it
CLEAR_OF_POST = 0.6  # m

_HEADER = 2.2  # m up to which another player would beat his hands to a ball
_LATE = 0.15  # s after a technique's moment within which it may still meet the ball
_STILL = 0.8  # m/s under which a ball that he has not seen played is taken to be


@kernel
def ball_velocity(belief: Belief, scene: Scene, settings: Settings) -> Vec:
    """As he sees it, even if a player has it."""
    return (
        physics.read(scene.ball)[physics.VELOCITY]
        if knows_the_shot(settings)
        else vec.of(belief.estimate.velocity)
    )


@kernel
def expect(flight: Flight, belief: Belief, scene: Scene, settings: Settings, time: float) -> None:
    """Fill in the flight that he believes in. For a ball that a player has, it is as if he left it."""
    if belief.kind == SEEN:
        flights.shifted(flight, belief.flight, vec.ZERO)
        return
    (x, y, z), velocity = vec.of(belief.ball), ball_velocity(belief, scene, settings)
    if vec.length(velocity) < _STILL:
        flights.trace(flight, time, ((x, RADIUS, z), vec.ZERO, vec.ZERO), vec.ZERO)
    elif y < 2.0 * RADIUS:
        level = vec.reject(velocity, vec.Y)
        flights.trace(flight, time, ((x, RADIUS, z), level, physics.rolling_spin(level)), vec.ZERO)
    else:
        flights.trace(flight, time, ((x, y, z), velocity, vec.ZERO), vec.ZERO)


@kernel
def ball_at(flight: Flight, time: float) -> tuple[Vec, Vec]:
    """Its position and velocity. After the flight's end it stays there."""
    index = vec.clamp((time - flight.start) / PATH_STEP, 0.0, flight.count - 1.0)
    before, after, share = (
        flight.path[int(index)],
        flight.path[min(int(index) + 1, flight.count - 1)],
        index % 1.0,
    )
    return (
        vec.lerp(vec.at(before, POSITION), vec.at(after, POSITION), share),
        vec.lerp(vec.at(before, physics.VELOCITY), vec.at(after, physics.VELOCITY), share),
    )


@kernel
def place_for(header: Header, technique: int, ball: Vec, heading: float) -> Place:
    """The frame in which a technique meets a `ball`."""
    x, _, z = vec.of(header.techniques[technique].ball)
    return facing.aligning((x, 0.0, z), (ball[0], heading, ball[2]))


@kernel
def run(mind: Mind, place: Place, haste: float) -> None:
    resolve(mind.intent, RUN, place)
    mind.intent.haste = haste


@kernel
def perform(mind: Mind, belief: Belief, technique: int, place: Place, moment: float) -> None:
    """Begin a technique now, in the frame of `place`, that meets the intent's flight at the time `moment`."""
    intent = mind.intent
    resolve(intent, PERFORM, place)
    assign(intent.hand_errors, belief.hand_errors)
    intent.technique, intent.moment, intent.pace, intent.begins = technique, moment, 1.0, True
    mind.meeting, mind.coming, mind.rushing_until = moment, False, 0.0


@kernel
def keep_aiming(mind: Mind, belief: Belief, scene: Scene, settings: Settings, time: float) -> None:
    """Until a technique has met the ball, each new look at it steers the hands or the boot."""
    intent = mind.intent
    if intent.action == PERFORM and not mind.holding and mind.next_look <= time < intent.moment + _LATE:
        mind.next_look, intent.begins = time + 0.5 * LOOK, False
        expect(intent.flight, belief, scene, settings, time)
        resolve(intent, PERFORM, vec.of(intent.place))


@kernel
def beaten_to_it(mind: Mind, flight: Flight, time: float, wait: float, spare: float) -> bool:
    """Whether another player can play the ball within `wait` seconds, or `spare` more where he meets it."""
    if not mind.players.count:
        return False
    left = wait
    while left > 0.0:
        if playable(mind, flight, time, left, spare * left / wait):
            return True
        left -= 1.5 * LOOK
    return False


@kernel
def playable(mind: Mind, flight: Flight, time: float, wait: float, spare: float) -> bool:
    """Whether another player can be where the ball is in `wait` seconds, given `spare` more."""
    ball = ball_at(flight, time + wait)[0]
    return ball[1] < _HEADER and players.soonest(mind.players, ball, PLAYING_DISTANCE, False) < wait + spare
