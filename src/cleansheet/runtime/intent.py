"""What passes between deciding and an engine. Either engine reads an `Intent`, and writes the other two."""

from typing import Annotated

from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.records import Record, Vector
from cleansheet.runtime.flights import Flight

STAND, STEP, SAVE, BLOCK, FETCH, PICK_UP, REFLEX, RUN, PERFORM, SCRAMBLE = range(10)
"""Actions. He steps across for a ball that is coming, and fetches one that is loose. With no time for a save
he blocks with a leg, or makes a reflex save with a hand. Away from his line he runs, and performs one of
the `techniques`. While he is down he scrambles for a second ball.
"""

ON_FEET, SAVING, BUSY = range(3)
"""Phases. A save that has begun can still be steered. A block or a get-up cannot."""

ACTIVITIES = ("set", "shuffle", "save", "block", "get up", "walk", "run", "jump", "spread", "smother", "send")
UP, LYING, KNEELING = range(3)
"""How far down he is, when he is free to go for a second ball from there."""

LEG_BLOCK, REFLEX_SAVE, FIRST_TECHNIQUE = -1, -2, -3
"""In place of a move's index. The `techniques` count down from the last."""


class Intent(Record):
    """What he means to do, where and when."""

    action: int
    version: int
    """It goes up whenever there is something new for the engine to take up."""
    place: Vector
    """Where to stand: x, heading and z."""
    waypoint: Vector
    """The place to walk to now, on the way there."""
    start: float
    """When a save or a block is to begin."""
    point: Vector
    """Where the leg is to meet the ball, in the frame of `place`; where the ball is that he picks up; or
    where he sends it.
    """
    flight: Flight
    """The one that he goes for."""
    hand_errors: Annotated[Floats, 2, 3]
    guess: bool
    """Whether the ball has yet to be kicked."""
    ordered: bool
    """Whether a player chose this save. Once it has begun, only the hands may then adjust."""
    haste: float
    """The speed of a run."""
    technique: int
    moment: float
    """When it meets the ball."""
    pace: float
    """How fast its clip then plays."""
    begins: bool
    """Whether it is to begin, and not only to be aimed again."""


class Offer(Record):
    """The engine's best save for the intent's flight."""

    possible: bool
    wait: float
    """Seconds before it would start."""
    arrival: float
    """Seconds until it would meet the ball."""
    short: float
    """Metres by which his hands would fall short."""
    awkward: bool
    """Whether a step closer would make for a better one."""
    take_off: float
    """Seconds until he would leave his feet. Zero if he keeps them."""
    needless: bool
    """Whether he would be upright and nearly still as he met the ball, and fall all the same."""
    wrong_way: bool
    """Whether the dive that he has begun is taking him away from the ball."""
    has_reflex: bool
    """Whether the engine has reflex saves."""
    reflex_short: float
    """Metres by which a hand that is thrown out instead would fall short."""


class Choice(Record):
    """The last save that the engine took up."""

    version: int
    """Zero for none."""
    move: int
    side: int
    """+1 toward +X, -1 toward -X, or 0 for a central save."""
    start: float


class Report(Record):
    """How things stand with the engine."""

    phase: int
    activity: int
    """An index into `ACTIVITIES`."""
    place: Vector
    velocity: Vector
    """Of that place."""
    down: int
    stopping_place: Vector
    """Where he would come to rest if he planted his feet now."""
    arrived: bool
    """Whether he stands at the intent's place."""
    standing: bool
    """Whether he is on his feet with no save under way."""
    set: bool
    """Whether he has also settled into the set position."""
    can_stop: bool
    """Whether he is in a save that he can still give up."""
    offer: Offer
    choice: Choice
