"""The linear and angular impulses of all joints at once.

Solving each joint in turn takes hundreds of passes to carry a heavy trunk on a light foot. A skeleton
is a tree, so its joints can be eliminated from the leaves to the root and solved exactly on the way
back, in linear time (Baraff, 1996). A body's unknowns are its spin and the velocity at its joint.
"""

from cleansheet.geometry import vec
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.physics.ragdoll import matrix as m
from cleansheet.physics.ragdoll.matrix import Matrix
from cleansheet.physics.ragdoll.records import Record, Table


@kernel
def add_inertia(body: Record, lever: Vec, linear: Matrix, mixed: Matrix, angular: Matrix) -> None:
    """Add to a body an inertia that sits at `lever` from its joint."""
    moved = m.step(mixed, m.crossed(linear, lever), -1.0)
    angular = m.step(angular, m.crossed(m.transpose(mixed), lever), -1.0)
    angular = m.step(angular, m.transpose(m.crossed(m.transpose(moved), lever)), -1.0)
    m.write(body.linear, m.step(m.read(body.linear), linear, 1.0))
    m.write(body.mixed, m.step(m.read(body.mixed), moved, 1.0))
    m.write(body.angular, m.step(m.read(body.angular), angular, 1.0))


@kernel
def is_jointed(bodies: Table, body: Record) -> bool:
    """Whether a joint holds it to a parent. Between two pinned bodies there is nothing to hold."""
    return bool(body.parent >= 0 and not (body.pinned and bodies[body.parent].pinned))


@kernel
def factorise(bodies: Table) -> None:
    """Hand each body's inertia to its parent, less what the joint lets turn. A root's is inverted."""
    for index in range(len(bodies) - 1, -1, -1):
        body = bodies[index]
        mixed, angular = m.read(body.mixed), m.read(body.angular)
        give = m.inverse(m.step(angular, m.read(body.stiff), 1.0))
        m.write(body.give, give)
        yielding = m.times_transposed(mixed, give)
        linear = m.step(m.read(body.linear), m.times_transposed(yielding, mixed), -1.0)
        if is_jointed(bodies, body):
            parent = bodies[body.parent]
            add_inertia(
                parent,
                vec.sub(m.vector(body.joint), m.vector(parent.joint)),
                linear,
                m.step(mixed, m.times_transposed(yielding, angular), -1.0),
                m.step(angular, m.times_transposed(m.times_transposed(angular, give), angular), -1.0),
            )
            m.write(body.linear, linear)
        else:
            m.write(body.linear, m.inverse(linear))


@kernel
def joint_impulse(body: Record) -> Vec:
    """The linear impulse that a jointed body got from its parent in the last `solve`."""
    mixed, velocity = m.read(body.mixed), m.vector(body.joint_velocity)
    yielded = m.apply(m.read(body.give), m.apply(m.transpose(mixed), velocity))
    turning = m.apply(mixed, vec.add(m.vector(body.spin), yielded))
    return vec.sub(vec.add(m.apply(m.read(body.linear), velocity), turning), m.vector(body.push))


@kernel
def solve(bodies: Table) -> None:
    """The velocities at which every joint opens at just its `bias`."""
    for index in range(len(bodies) - 1, -1, -1):
        body = bodies[index]
        mixed, give = m.read(body.mixed), m.read(body.give)
        free_spin = m.apply(give, vec.add(m.vector(body.twist), m.vector(body.motor)))
        push = vec.sub(m.vector(body.push), m.apply(mixed, free_spin))
        m.store(body.spin, free_spin)
        if is_jointed(bodies, body):
            parent, bias = bodies[body.parent], m.vector(body.bias)
            dragged = m.apply(m.transpose(mixed), bias)
            turned = m.apply(m.read(body.angular), vec.sub(free_spin, m.apply(give, dragged)))
            push = vec.sub(push, m.apply(m.read(body.linear), bias))
            moment = vec.cross(vec.sub(m.vector(body.joint), m.vector(parent.joint)), push)
            m.gain(parent.push, push)
            m.gain(parent.twist, vec.add(vec.sub(m.vector(body.twist), vec.add(dragged, turned)), moment))
        else:
            m.store(body.joint_velocity, m.apply(m.read(body.linear), push))
    for index in range(len(bodies)):
        body, carried = bodies[index], vec.ZERO
        if is_jointed(bodies, body):
            parent = bodies[body.parent]
            carried = m.vector(parent.spin)
            swept = vec.cross(carried, vec.sub(m.vector(body.joint), m.vector(parent.joint)))
            m.store(
                body.joint_velocity,
                vec.add(vec.add(m.vector(parent.joint_velocity), swept), m.vector(body.bias)),
            )
        resisted = m.apply(m.transpose(m.read(body.mixed)), m.vector(body.joint_velocity))
        resisted = vec.add(resisted, m.apply(m.read(body.angular), carried))
        m.gain(body.spin, vec.sub(carried, m.apply(m.read(body.give), resisted)))
