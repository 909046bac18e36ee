"""Contact with the ground and with boxes, Coulomb friction, and grasps.

A contact can push but not pull, so its impulse is found by iteration (the alternating direction method
of multipliers). Its `weight` is the mass that it seemed to bear in the last step. That sets how fast the
iteration settles, not where.
"""

import math

from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.motion.mass import GRAVITY
from cleansheet.physics.ragdoll import matrix as m
from cleansheet.physics.ragdoll.joints import RECOVERY
from cleansheet.physics.ragdoll.records import Record, Table
from cleansheet.physics.ragdoll.tree import add_inertia

_NEAR = 0.002  # m
_FASTEST_RECOVERY = 0.3  # m/s, so that a body that starts in the ground is not thrown out of it
_FASTEST_GRASP = 1.5  # m/s
_GRASP_WEIGHT = 30.0  # of the whole mass


@kernel
def find(
    bodies: Table, balls: Table, boxes: Table, grasps: Table, settings: Record, memory: Floats, out: Table
) -> int:
    """List in `out` what may touch in this step. `memory` (balls, boxes + 1, 3) has the last impulses."""
    count, step = 0, settings.step
    for index in range(len(bodies)):
        body, first = bodies[index], count
        if body.pinned:
            continue
        centre, velocity, spin = m.vector(body.centre), m.vector(body.velocity), m.vector(body.spin)
        reach = body.reach + _NEAR + 2.0 * step * (vec.length(velocity) + body.reach * vec.length(spin))
        for obstacle in range(len(boxes) + 1):
            if _distance(centre, boxes, obstacle, settings.ground)[0] > reach:
                continue
            for number in range(body.first_ball, body.last_ball):
                ball = balls[number]
                if ball.inner and obstacle == len(boxes):
                    continue
                lever = quat.rotate(m.turn(body.rotation), m.vector(ball.centre))
                gap, normal = _distance(vec.add(centre, lever), boxes, obstacle, settings.ground)
                gap, lever = gap - ball.radius, vec.step(lever, normal, -ball.radius)
                moving = vec.add(velocity, vec.cross(spin, lever))
                if gap + 2.0 * step * min(vec.dot(moving, normal), 0.0) > _NEAR:
                    continue
                last, contact = vec.at(memory[number], obstacle), out[count]
                contact.body, contact.ball, contact.obstacle = index, number, obstacle
                m.store(contact.velocity, moving)
                m.store(contact.lever, vec.sub(lever, m.vector(body.lever)))
                m.store(contact.normal, normal)
                m.store(contact.impulse, last)
                leaving = min(-gap / step, RECOVERY * abs(gap) / step, _FASTEST_RECOVERY)
                m.store(contact.wanted, vec.scale(normal, leaving))
                count += 1
        for number in range(first, count):
            _weigh(out[number], body.mass / (count - first), settings)
    for number in range(len(grasps)):
        grasp, contact = grasps[number], out[count]
        body = bodies[grasp.body]
        lever = quat.rotate(m.turn(body.rotation), m.vector(grasp.point))
        error = vec.sub(m.vector(grasp.place), vec.add(m.vector(body.centre), lever))
        contact.body, contact.ball, contact.weight = grasp.body, -1, _GRASP_WEIGHT * settings.mass
        m.store(contact.lever, vec.sub(lever, m.vector(body.lever)))
        contact.side_weight = contact.weight
        m.store(contact.normal, vec.Y)
        m.store(contact.impulse, vec.ZERO)
        m.store(
            contact.wanted, vec.scale(vec.unit(error), min(0.5 * vec.length(error) / step, _FASTEST_GRASP))
        )
        count += 1
    for number in range(count):
        contact, nothing = out[number], m.diagonal(0.0)
        add_inertia(bodies[contact.body], m.vector(contact.lever), _weights(contact), nothing, nothing)
    return count


@kernel
def revise(contact: Record, body: Record, friction: float) -> None:
    """Correct a contact's impulse from the latest velocities, and hand it to its body."""
    lever, last = m.vector(contact.lever), m.vector(contact.impulse)
    velocity = vec.add(m.vector(body.joint_velocity), vec.cross(m.vector(body.spin), lever))
    weights = _weights(contact)
    impulse = vec.add(last, m.apply(weights, vec.sub(m.vector(contact.wanted), velocity)))
    if contact.ball >= 0:
        normal = m.vector(contact.normal)
        pressing, rubbing = max(vec.dot(impulse, normal), 0.0), vec.reject(impulse, normal)
        grip = min(1.0, friction * pressing / (vec.length(rubbing) + 1e-30))
        impulse = vec.step(vec.scale(normal, pressing), rubbing, grip)
    m.store(contact.impulse, impulse)
    push = vec.add(vec.sub(vec.scale(impulse, 2.0), last), m.apply(weights, velocity))
    m.gain(body.push, push)
    m.gain(body.twist, vec.cross(lever, push))


@kernel
def _weigh(contact: Record, own_mass: float, settings: Record) -> None:
    """A contact that slides fast resists a change of that speed hardly at all."""
    normal, velocity, fall = m.vector(contact.normal), m.vector(contact.velocity), settings.step * GRAVITY
    borne = max(vec.dot(m.vector(contact.impulse), normal) / fall, 0.0)
    contact.weight = min(own_mass + borne, settings.mass)
    stoppable = settings.friction * (fall + abs(vec.dot(velocity, normal)))
    sliding = vec.length(vec.reject(velocity, normal))
    contact.side_weight = contact.weight * stoppable / (stoppable + sliding + 1e-12)


@kernel
def _weights(contact: Record) -> m.Matrix:
    normal, sideways = m.vector(contact.normal), contact.side_weight
    return m.step(m.diagonal(sideways), m.outer(normal, normal), contact.weight - sideways)


@kernel
def _distance(point: Vec, boxes: Table, obstacle: int, ground: float) -> tuple[float, Vec]:
    """How far a point is outside a box, or above the ground (the last obstacle), and the way out."""
    if obstacle == len(boxes):
        return point[1] - ground, vec.Y
    box = boxes[obstacle]
    turn = m.turn(box.rotation)
    p = quat.rotate(quat.inverse(turn), vec.sub(point, m.vector(box.centre)))
    x, y, z = abs(p[0]) - box.half[0], abs(p[1]) - box.half[1], abs(p[2]) - box.half[2]
    distance = max(x, y, z)
    if distance > 0.0:
        way = (max(x, 0.0), max(y, 0.0), max(z, 0.0))
        distance = vec.length(way)
    else:
        way = vec.Y if distance == y else vec.X if distance == x else vec.Z
    way = (math.copysign(way[0], p[0]), math.copysign(way[1], p[1]), math.copysign(way[2], p[2]))
    return distance, quat.rotate(turn, vec.unit(way))
