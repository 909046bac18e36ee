"""The solver's one entry point: steps of rigid bodies that each keep all six degrees of freedom."""

from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.physics.ragdoll import contacts, joints, tree
from cleansheet.physics.ragdoll import matrix as m
from cleansheet.physics.ragdoll.records import Record, Table

_IMMOVABLE = 1e6  # times the whole mass


@kernel
def advance(
    bodies: Table,
    balls: Table,
    boxes: Table,
    grasps: Table,
    options: Table,
    memory: Floats,
    touching: Table,
    steps: int,
) -> None:
    """Take `steps` steps, at the end of which motor targets and pinned places are due."""
    settings = options[0]
    for done in range(steps):
        time_left = (steps - done - 1) * settings.step
        for index in range(len(bodies)):
            body = bodies[index]
            _begin(body, settings, time_left)
            if tree.is_jointed(bodies, body):
                joints.prepare(body, bodies[body.parent], settings, time_left)
        count = contacts.find(bodies, balls, boxes, grasps, settings, memory, touching)
        tree.factorise(bodies)
        for _ in range(settings.iterations):
            for index in range(len(bodies)):
                body = bodies[index]
                m.store(body.push, m.vector(body.own_push))
                m.store(body.twist, m.vector(body.own_twist))
                if tree.is_jointed(bodies, body):
                    joints.revise(body, bodies[body.parent], settings)
            for index in range(count):
                contacts.revise(touching[index], bodies[touching[index].body], settings.friction)
            tree.solve(bodies)
        memory.fill(0.0)
        for index in range(count):
            contact = touching[index]
            if contact.ball >= 0:
                vec.put(memory[contact.ball], contact.obstacle, m.vector(contact.impulse))
        for index in range(len(bodies)):
            body = bodies[index]
            if tree.is_jointed(bodies, body):
                joints.note_tension(body, tree.joint_impulse(body))
            _move(body, settings.step)
            if settings.project and body.parent >= 0 and not body.pinned:
                _project(body, bodies[body.parent])


@kernel
def _begin(body: Record, settings: Record, time_left: float) -> None:
    """A body's inertia and momentum at its joint, as if nothing touched it."""
    step, axes, nothing = settings.step, m.of_turn(m.turn(body.rotation)), m.diagonal(0.0)
    lever, spin = m.apply(axes, m.vector(body.anchor)), m.vector(body.spin)
    inertia = m.times_transposed(m.times_transposed(axes, m.read(body.inertia)), axes)
    m.write(body.world_inertia, inertia)
    m.store(body.lever, lever)
    m.store(body.joint, vec.add(m.vector(body.centre), lever))
    m.store(body.joint_velocity, vec.add(m.vector(body.velocity), vec.cross(spin, lever)))
    # The spin is wanted at the middle of the step, by when the inertia has turned a little.
    m.store(body.wobble, vec.scale(vec.cross(spin, m.vector(body.momentum)), 0.5 * step))
    push = vec.scale(vec.step(m.vector(body.velocity), m.vector(settings.gravity), step), body.mass)
    twist = vec.sub(vec.sub(m.vector(body.momentum), m.vector(body.wobble)), vec.cross(lever, push))
    linear, angular, huge = nothing, nothing, _IMMOVABLE * settings.mass
    if body.pinned:
        linear, angular, pace = m.diagonal(huge), m.diagonal(huge), huge / (time_left + step)
        push = vec.step(push, vec.sub(m.vector(body.goal_position), m.vector(body.joint)), pace)
        turn = quat.mul(m.turn(body.goal_rotation), quat.inverse(m.turn(body.rotation)))
        twist = vec.step(twist, quat.to_rotvec(turn), pace)
    elif settings.planar and body.parent < 0:
        linear = m.outer(vec.X, vec.scale(vec.X, huge))
        angular = m.step(m.diagonal(huge), linear, -1.0)
    m.write(body.linear, linear)
    m.write(body.mixed, nothing)
    m.write(body.angular, angular)
    tree.add_inertia(body, vec.scale(lever, -1.0), m.diagonal(body.mass), nothing, inertia)
    m.store(body.own_push, push)
    m.store(body.own_twist, twist)
    m.write(body.stiff, nothing)
    m.store(body.motor, vec.ZERO)


@kernel
def _move(body: Record, step: float) -> None:
    spin = m.vector(body.spin)
    m.store(body.velocity, vec.sub(m.vector(body.joint_velocity), vec.cross(spin, m.vector(body.lever))))
    m.store(body.momentum, vec.add(m.apply(m.read(body.world_inertia), spin), m.vector(body.wobble)))
    m.gain(body.centre, vec.scale(m.vector(body.velocity), step))
    x, y, z = vec.scale(spin, 0.5 * step)
    turned = quat.normalise(quat.mul((x, y, z, 1.0), m.turn(body.rotation)))
    body.rotation[0], body.rotation[1], body.rotation[2], body.rotation[3] = turned


@kernel
def _project(body: Record, parent: Record) -> None:
    """Slide a body back into its socket. Its velocity stays, so angular momentum does not."""
    socket = vec.add(m.vector(parent.centre), quat.rotate(m.turn(parent.rotation), m.vector(body.socket)))
    m.store(body.centre, vec.sub(socket, quat.rotate(m.turn(body.rotation), m.vector(body.anchor))))
