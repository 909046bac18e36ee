"""Deciding against a dribbler who is through: he closes him down, sets, and makes himself big.

A touch that is too heavy starts a race (see `coming_out`). The distances are assumed.
"""

import math

from cleansheet.geometry import trig, vec
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.segments import nearest_point
from cleansheet.runtime import area, meeting, positioning
from cleansheet.runtime.asset import Header
from cleansheet.runtime.intent import Report
from cleansheet.runtime.mind import Mind
from cleansheet.runtime.perception import Belief, Scene
from cleansheet.runtime.players import NO_ONE, PLAYING_DISTANCE
from cleansheet.runtime.settings import Settings
from cleansheet.runtime.techniques import BARRIER, MIRRORED, SPREAD
from cleansheet.synthesis import facing

_THROUGH = 1.35  # depths of his area from the goal, within which a dribbler is a danger
_RUNNING_AT_HIM = 1.5  # m/s toward the goal
_DRIBBLING = 4.0  # m behind the ball within which a player who does not have it is still running with it
_STRUCK = 10.5  # m/s above which it has been shot or passed
_COVERED = 2.0  # m from the ball's way to the goal within which a defender is in it
_AHEAD = 0.25  # s by which he allows for the ball's roll
_STAND_OFF = 1.6  # m that he leaves between himself and the ball
_FURTHEST = 0.62  # of his area's depth
_SETS_WITHIN = 4.5  # m from the ball, if it is about to be kicked
_ABOUT_TO_KICK = 0.3  # m from a player's reach
_GOES_DOWN = 2.3  # m from the ball, by the time that he has
_NARROW = 0.45  # m of goal to either side of him, which he can fill with a knee and stay on his feet


@kernel
def is_on(mind: Mind, belief: Belief, scene: Scene, settings: Settings) -> bool:
    """Whether an opponent is running at him with the ball, and no one else is in the way."""
    if mind.players.attacker == NO_ONE:
        return False
    attacker, ball = mind.players.others[mind.players.attacker], vec.reject(vec.of(belief.ball), vec.Y)
    behind = vec.length(vec.reject(vec.sub(ball, vec.of(attacker.position)), vec.Y))
    speed = vec.length(meeting.ball_velocity(belief, scene, settings))
    slow = speed < _STRUCK and belief.ball[1] < 0.6
    if not (attacker.has_ball or (slow and behind < _DRIBBLING)):
        return False
    running = -vec.dot(vec.of(attacker.velocity), vec.unit(ball)) > _RUNNING_AT_HIM
    if not (running or mind.duelling) or ball[2] < 0.5 or vec.length(ball) > _THROUGH * settings.area:
        return False
    at_his_feet = attacker.has_ball and behind < PLAYING_DISTANCE + _ABOUT_TO_KICK
    if not (mind.duelling or at_his_feet or speed > _RUNNING_AT_HIM):
        return False  # It is the run-up to a free kick.
    for other in mind.players.others[: mind.players.count]:
        spot = vec.reject(vec.of(other.position), vec.Y)
        goal_side = not other.opponent and vec.length(spot) < vec.length(ball)
        if goal_side and vec.distance(spot, nearest_point(spot, vec.ZERO, ball)) < _COVERED:
            return False
    return True


@kernel
def decide(
    mind: Mind, belief: Belief, scene: Scene, report: Report, header: Header, settings: Settings, time: float
) -> None:
    attacker, here = mind.players.others[mind.players.attacker], vec.reject(vec.of(report.place), vec.Y)
    now = vec.reject(vec.of(belief.ball), vec.Y)
    rolling = vec.toward(vec.ZERO, vec.reject(meeting.ball_velocity(belief, scene, settings), vec.Y), _STRUCK)
    ball, dribbler = (
        vec.step(now, rolling, _AHEAD),
        vec.step(vec.of(attacker.position), vec.of(attacker.velocity), _AHEAD),
    )
    foot, heading, distance = positioning.bisector(ball, settings.width)
    line = foot, heading, 0.0
    kicking = vec.length(vec.reject(vec.sub(ball, dribbler), vec.Y)) < PLAYING_DISTANCE + _ABOUT_TO_KICK
    across, _, depth = facing.to_local(line, vec.of(report.stopping_place))
    gap = distance - depth
    if kicking and 0.0 < gap < _GOES_DOWN and abs(across) < 1.2:
        open_goal = 0.5 * settings.width * math.cos(heading) * gap / distance
        kind = BARRIER if open_goal < _NARROW else SPREAD
        x, _, z = facing.to_world(line, (across - vec.clamp(across, -0.5, 0.5), 0.0, depth))
        kind += MIRRORED * (across > 0.0)
        meeting.perform(mind, belief, kind, (x, heading, z), time + header.techniques[kind].moment)
        return
    wanted = vec.clamp(distance - _STAND_OFF, 0.6, _FURTHEST * settings.area)
    sets = kicking and gap < _SETS_WITHIN
    wanted = min(wanted, depth + 0.5) if sets else wanted
    if header.ability.slowness and gap < _SETS_WITHIN + header.ability.slowness * vec.length(rolling):
        wanted = min(wanted, depth)  # Slow feet must begin to set in good time.
    x, _, z = facing.to_world(line, (0.0, 0.0, wanted))
    x, _, z = area.kept_inside(settings, (x, 0.0, max(z, 0.6)), 1.0)
    facing_ball = trig.atan2(now[0] - here[0], now[2] - here[2]) if gap > 1.0 else heading
    meeting.run(mind, (x, facing_ball, z), settings.sprint)
