"""Deciding about a shot: whether to step, dive, throw out a hand or a leg, or give it up.

`face` and `second_thoughts` say when a save is called for. The engine then makes an `Offer`, which `weigh`
accepts or not.
"""

from cleansheet.geometry import vec
from cleansheet.geometry.jit import kernel, uncounted_kernel
from cleansheet.geometry.records import assign, clear, scratch
from cleansheet.runtime import flights, positioning
from cleansheet.runtime.asset import Header
from cleansheet.runtime.flights import Flight
from cleansheet.runtime.intent import BLOCK, REFLEX, SAVE, SAVING, STAND, STEP, Intent, Offer, Report
from cleansheet.runtime.mind import RECONSIDER, RESTLESS, Mind, resolve
from cleansheet.runtime.perception import GUESSED, LEGS_LAG, NOTHING, Belief
from cleansheet.runtime.settings import Settings, knows_the_shot
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

HOPELESS = 2.0  # m by which a ball must miss for the thesis's keeper to leave it. He tries, and falls short.

_LEAVES = 0.5  # m by which any other must think that it will miss
_CLOSE_RANGE = 0.42  # s: with less time than this he may use a leg
_TOO_FAR = 0.25  # m by which his hands must then fall short
_SHINS = 0.15  # m in front of him that a leg meets a ball
_LATE = 0.06  # m by which two hands fall short, from which one that is thrown out is the better bet
_BEATEN = 0.45  # m by which they do, from which not even a fingertip gets there
_NEARLY = 0.15  # m by which a thrown hand may, and be as good as a save that is late
_TOO_LATE = 0.1  # s after the ball has passed him, from which a take-off is not worth making
_TIME_TO_RECOVER = 0.5  # s that he needs to check a dive and make another save
_JUST_IN_CASE = 0.04  # s after the ball was due for which he goes on
_TOO_SOON = 0.15  # s by which a dive that has begun would be early, from which he checks it
_SLOW_SHUFFLE = 1.6  # m/s
_DIVING_AT = 20.0  # m/s of the ball that he imagines, when he is told to dive


@kernel
def go_for_it(intent: Intent, belief: Belief, settings: Settings) -> bool:
    """Whether the flight that he believes in is worth trying for. If so, it becomes the intent's."""
    by, inside = positioning.miss(belief.flight, settings.width, settings.height)
    if by > (HOPELESS if knows_the_shot(settings) else _LEAVES):
        return False
    flights.shifted(intent.flight, belief.flight, inside)
    assign(intent.hand_errors, belief.hand_errors)
    intent.guess = belief.kind == GUESSED
    if intent.guess:
        clear(intent.hand_errors)
    return True


@kernel
def face(mind: Mind, report: Report, header: Header, time: float) -> bool:
    """With time in hand he steps across first. Returns whether it is time for the save instead."""
    intent, place, ability = mind.intent, vec.of(report.stopping_place), header.ability
    stepping = intent.action == STEP
    spot = positioning.steps_first(intent.flight, time + ability.slowness, place, header.model.size, stepping)
    if ability.slowness and not stepping:
        # Slow feet set off only if they will get there: a dive from the middle of a run is a poor one.
        there = time + ability.slowness + vec.distance(spot, place) / _SLOW_SHUFFLE
        spot = positioning.steps_first(intent.flight, there, place, header.model.size, False)
    if vec.distance(spot, place) > ability.least_step:
        resolve(intent, STEP, spot)
        mind.reconsider = time + RECONSIDER
        return False
    vec.store(intent.place, place)
    return True


@kernel
def second_thoughts(mind: Mind, belief: Belief, report: Report, settings: Settings, time: float) -> bool:
    """In a save, each new reading of a ball that is still a threat may steer it. Returns whether one does.

    Once the ball has gone he means to stand, and does if he is not past balance.
    """
    intent = mind.intent
    gone = report.can_stop and time > mind.meeting + _JUST_IN_CASE
    if belief.kind != NOTHING and belief.version == mind.version and not gone:
        return False
    threat = belief.kind != NOTHING and not gone and go_for_it(intent, belief, settings)
    if threat:
        mind.version = belief.version
    elif not intent.ordered:
        resolve(intent, STAND, vec.of(intent.place))
    return threat


@uncounted_kernel
def weigh(mind: Mind, report: Report, header: Header, time: float) -> None:
    """Take the engine's offer, unless a step closer, a leg or a hand would do better, or nothing would do."""
    intent, offer, size = mind.intent, report.offer, header.model.size
    place = vec.of(intent.place)
    if report.phase == SAVING or (intent.ordered and offer.possible):
        intent.start, mind.meeting = time, time + offer.arrival if offer.possible else mind.meeting
        checks = report.can_stop and offer.possible and not intent.ordered and _better_to_stop(offer)
        resolve(intent, STAND if checks else REFLEX if intent.action == REFLEX else SAVE, place)
        return
    if not offer.possible:
        intent.ordered = False
        resolve(intent, STEP, place)
        return
    local = scratch(Flight)
    flights.seen_from(local, intent.flight, place)
    ball = flights.at_depth(local, 0.4)[1]
    spare = max(offer.wait, offer.arrival - positioning.quickest(ball, size) - RECONSIDER)
    if offer.awkward and not intent.guess and spare >= RECONSIDER and abs(ball[0]) >= 2.0 * RESTLESS:
        x, _, z = facing.to_world(place, (vec.clamp(ball[0], -1.0, 1.0), 0.0, 0.0))
        resolve(intent, STEP, (x, place[1], z))
        mind.reconsider = time + 0.5 * RECONSIDER
        return
    ball, reach = flights.at_depth(local, _SHINS)[1], header.ability.block_across
    in_reach = reach[0] <= abs(ball[0]) <= reach[1] and ball[1] <= header.ability.block_height
    vec.store(intent.point, ball)
    intent.start, mind.meeting = time + offer.wait, time + offer.arrival
    if in_reach and offer.arrival <= _CLOSE_RANGE and offer.short >= _TOO_FAR:
        resolve(intent, BLOCK, place)
    else:
        resolve(intent, REFLEX if not intent.guess and _better_on_his_feet(offer) else SAVE, place)


@kernel
def imagine_ball(mind: Mind, place: Place, size: float, time: float) -> None:
    """For a dive that was ordered: a ball that will be at the target just as he can be."""
    intent, (x, y, _) = mind.intent, facing.to_local(place, vec.of(mind.target))
    local = vec.clamp(x, -4.0 * size, 4.0 * size), vec.clamp(y, 0.11, 3.0 * size), 0.4 * size
    coming = facing.turned((0.0, 0.0, -_DIVING_AT), place[1])
    flights.straight(
        intent.flight, time, facing.to_world(place, local), coming, positioning.quickest(local, size)
    )
    clear(intent.hand_errors)
    vec.store(intent.place, place)
    intent.guess, intent.ordered = False, True
    mind.told_to_dive, mind.watching, mind.version = False, False, 0


@kernel
def _better_on_his_feet(offer: Offer) -> bool:
    """Whether to throw out a hand: it gets there when the save would not, or else neither does."""
    if not offer.has_reflex:
        return False
    late = offer.take_off > offer.arrival + _TOO_LATE or (offer.needless and offer.wait <= LEGS_LAG)
    if late and (offer.short > _BEATEN or offer.reflex_short < _NEARLY):
        return True
    return offer.reflex_short <= 0.0 and offer.short > _LATE


@kernel
def _better_to_stop(offer: Offer) -> bool:
    """Whether to check a dive that has begun: it is too early, or going the wrong way."""
    time_to_recover = offer.arrival > _TIME_TO_RECOVER
    return time_to_recover and (offer.wait > _TOO_SOON or offer.wrong_way)
