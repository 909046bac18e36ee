"""What acts across a joint: its motor, its limits, and the impulse that closes its drift."""

from cleansheet.geometry import quat, vec
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.physics.ragdoll import matrix as m
from cleansheet.physics.ragdoll.records import Record

RECOVERY = 0.2  # The share of an overlap, or of a passed limit, that one step takes back.
_TENSION_KEPT = 0.95  # from one step to the next
_QUICK_TURN = 0.12  # rad in one step
_WHIP_DAMPING = 10.0
_NEAR_LIMIT = 0.03  # rad
_FASTEST_RECOVERY = 4.0  # rad/s
_FASTEST_CLOSING = 1.0  # m/s, for a joint that starts apart
_TYPICAL_TURNING = 20.0  # rad/s², by which a limit's torque tells how much inertia leans on it


@kernel
def prepare(body: Record, parent: Record, settings: Record, time_left: float) -> None:
    """Set up a joint for a step, after which `time_left` remains until its target is due."""
    step, above, own = settings.step, m.turn(parent.rotation), m.turn(body.rotation)
    m.store(body.socket_lever, quat.rotate(above, m.vector(body.socket)))
    gap = vec.sub(m.vector(body.joint), vec.add(m.vector(parent.centre), m.vector(body.socket_lever)))
    m.store(body.gap, vec.scale(gap, min(1.0, _FASTEST_CLOSING * step / (vec.length(gap) + 1e-12))))
    # A taut chain quivers, and the tip of a whip cracks, faster than a step can follow. Damp the excess.
    spin, heft = vec.sub(m.vector(body.spin), m.vector(parent.spin)), min(body.heft, parent.heft)
    taut = max(step * body.tension - 0.5 * heft, 0.0)
    taut += _WHIP_DAMPING * heft * max(step * vec.length(spin) / _QUICK_TURN - 1.0, 0.0)
    # The spring and the damper are taken at the end of the step, so that no gain can make them unstable.
    stiff, motor = m.diagonal(step * (step * body.stiffness + body.damping + body.drag) + taut), vec.ZERO
    if body.stiffness > 0.0:
        speed = quat.rotate(above, m.vector(body.target_spin))
        error = quat.to_rotvec(quat.mul(quat.mul(above, m.turn(body.target)), quat.inverse(own)))
        error = vec.step(error, speed, -time_left)
        spring = min(body.stiffness, body.torque / (vec.length(error) + 1e-12))
        motor = vec.step(vec.scale(error, step * spring), speed, step * body.damping)
    frame = quat.mul(above, m.turn(body.parent_frame))
    angles = quat.to_rotvec(quat.mul(quat.inverse(frame), quat.mul(own, m.turn(body.child_frame))))
    rigid = settings.mass * settings.size**2
    for slot in range(3):
        axis = quat.rotate(frame, _gradient(angles, (vec.X, vec.Y, vec.Z)[slot]))
        below, over = body.low[slot] - angles[slot], body.high[slot] - angles[slot]
        ahead, weight = 2.0 * step * vec.dot(axis, spin), 0.0
        if body.low[slot] == body.high[slot]:
            stiff = m.step(stiff, m.outer(axis, axis), rigid)
            motor = vec.step(motor, axis, 0.5 * rigid * below / step)
        elif body.stop[slot] != 0.0 or not below + _NEAR_LIMIT < ahead < over - _NEAR_LIMIT:
            weight = body.heft + min(abs(body.stop[slot]) / (step * _TYPICAL_TURNING), 0.02 * rigid)
            stiff = m.step(stiff, m.outer(axis, axis), weight)
            body.slowest[slot] = min(below / step, RECOVERY * abs(below) / step, _FASTEST_RECOVERY)
            body.fastest[slot] = max(over / step, -RECOVERY * abs(over) / step, -_FASTEST_RECOVERY)
            vec.put(body.axes, slot, axis)
        body.stop_weight[slot] = weight
    m.write(body.stiff, stiff)
    m.store(body.own_motor, motor)


@kernel
def revise(body: Record, parent: Record, settings: Record) -> None:
    """From the latest velocities, correct the limits' impulses and aim to end the step with no gap."""
    own, above, motor = m.vector(body.spin), m.vector(parent.spin), m.vector(body.own_motor)
    for slot in range(3):
        weight = body.stop_weight[slot]
        if weight > 0.0:
            axis = vec.at(body.axes, slot)
            unstopped = vec.dot(axis, vec.sub(own, above)) - body.stop[slot] / weight
            allowed = vec.clamp(unstopped, body.slowest[slot], body.fastest[slot])
            body.stop[slot] = weight * (allowed - unstopped)
            motor = vec.step(motor, axis, body.stop[slot] + weight * allowed)
    m.store(body.motor, motor)
    if not settings.project:
        step = settings.step
        curves = vec.sub(
            _curve(own, m.vector(body.lever), step), _curve(above, m.vector(body.socket_lever), step)
        )
        m.store(body.bias, vec.scale(vec.add(m.vector(body.gap), curves), -1.0 / step))


@kernel
def note_tension(body: Record, impulse: Vec) -> None:
    pull = vec.dot(impulse, vec.sub(m.vector(body.lever), m.vector(body.socket_lever)))
    body.tension = max(pull, _TENSION_KEPT * body.tension)


@kernel
def _gradient(angles: Vec, axis: Vec) -> Vec:
    """How a rotation vector's part along `axis` changes with spin: a row of the inverse left Jacobian."""
    across = vec.cross(angles, axis)
    series = 1.0 / 12.0 + vec.dot(angles, angles) / 720.0
    return vec.step(vec.step(axis, across, 0.5), vec.cross(angles, across), series)


@kernel
def _curve(spin: Vec, lever: Vec, step: float) -> Vec:
    """How far the end of a turning lever leaves its tangent in one step."""
    half = vec.scale(spin, 0.5 * step)
    along, square = vec.cross(half, lever), vec.dot(half, half)
    return vec.scale(vec.step(vec.cross(half, along), along, -square), 2.0 / (1.0 + square))
