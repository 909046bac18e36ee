"""The solver's tables. Vectors are in the world's axes unless a comment names others."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Table = NDArray[Any]
Record = Any


def _layout(
    *, whole: str = "", real: str = "", vectors: str = "", turns: str = "", matrices: str = ""
) -> Any:
    shapes = ((real, ()), (vectors, (3,)), (turns, (4,)), (matrices, (3, 3)))
    fields = [(name, np.float64, shape) for names, shape in shapes for name in names.split()]
    return np.dtype([*((name, np.int64, ()) for name in whole.split()), *fields], align=True)


BODY = _layout(
    whole="parent pinned first_ball last_ball",
    # `reach` bounds the body's balls about its centre. `heft` is the inertia that a limit first assumes.
    # `tension` is its joint's recent pulling impulse times its levers.
    real="mass reach heft stiffness damping torque drag tension",
    vectors=(
        "anchor socket "  # Its joint, from its own centre in its own axes, and the same for its parent.
        "low high "  # Bounds on the joint's rotation vector.
        "centre velocity spin momentum "  # The state, with `rotation`. The momentum is angular.
        "goal_position target_spin "  # Where a pin leads the joint; the motor's speed, in the parent's axes.
        "lever joint gap "  # Centre to joint; the joint's place; how far it is from its socket.
        "socket_lever wobble bias "  # Parent's centre to socket; gyroscopic term; the joint's opening speed.
        "own_push own_twist push twist "  # Linear and angular momentum at the joint, before and in a pass.
        "own_motor motor joint_velocity "  # The angular impulse across the joint, before and in a pass.
        "stop slowest fastest stop_weight"  # For each limit: its impulse, allowed rates and weight.
    ),
    turns="rotation parent_frame child_frame goal_rotation target",
    matrices=(
        "inertia world_inertia "  # About the centre.
        "linear mixed angular "  # The blocks of its inertia at the joint, with all that hangs from it.
        "stiff give axes"  # Of the joint: resistance to turning, the inverse of all that resists, limit axes.
    ),
)
BALL = _layout(whole="inner", real="radius", vectors="centre")
"""A sphere in its body's axes. An inner one lies between two others, so only a box's edge can meet it."""
BOX = _layout(vectors="centre half", turns="rotation")
CONTACT = _layout(
    whole="body ball obstacle", real="weight side_weight", vectors="lever normal velocity wanted impulse"
)
"""`lever` is from the body's joint. A grasp has no ball (-1), and can pull as well as push."""
GRASP = _layout(whole="body", vectors="point place")
"""A point in a body's axes, from its centre, that is held at a place in the world."""
SETTINGS = _layout(
    whole="iterations project planar", real="step friction ground mass size", vectors="gravity"
)
