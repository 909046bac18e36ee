"""What a live body has that a baked one lacks: posts to hit, a ball to hold, and force plates."""

from functools import lru_cache
from typing import Any

import mujoco
import numpy as np

from cleansheet.geometry.vec import Vec
from cleansheet.motion import humanoid as h
from cleansheet.motion.shape import PALM_NORMAL, standard_shape
from cleansheet.physics.body import Body, describe
from cleansheet.physics.joints import SIDES

Post = tuple[Vec, Vec, float]
"""A fixed capsule: its two ends and its radius."""

Wall = tuple[Vec, Vec]
"""A fixed box along the axes: its lowest and its highest corner."""

BALL_RADIUS, BALL_MASS = 0.11, 0.43  # m and kg: a size 5 football
BALLS = ("ball", "right_ball")
"""The link and geom of a ball on each palm. One at most is in play."""
NO_MASS = 1e-6  # kg, of the ball's link while the hands are empty

_HARD = 0.01  # s, the least time constant that a 5 ms step allows
_POST_SKIN = 0.015  # m from a post at which it begins to push, since a contact this soft sinks in
_SPREAD = 0.01  # m by which open fingers reach beyond their capsule
_BONE = 0.025  # m, the radius of a shoulder, an elbow, a wrist or a knee under its flesh
_FINGERTIP = 0.016  # m, in a glove
_CURL = 0.012  # m by which an open hand's fingertips are in front of it
_BALL_SOFTNESS = 0.012  # s
_KEPT_OFF = ("head", "chest", "belly", "left_thigh", "right_thigh")
_NET_FORCE = 3  # MuJoCo's code for a contact sensor that sums its contacts


@lru_cache(maxsize=8)
def arena(body: Body, posts: tuple[Post, ...], walls: tuple[Wall, ...] = ()) -> Any:
    """The body's model among `posts` and `walls`. Its `qpos` and first sensors are the body's."""
    spec = describe(body)
    for number, (start, end, radius) in enumerate(posts):
        spec.worldbody.add_geom(
            name=f"post_{number}",
            type=mujoco.mjtGeom.mjGEOM_CAPSULE,
            fromto=(*start, *end),
            size=(radius, 0.0, 0.0),
            contype=0,
            priority=2,
            condim=1,
            margin=_POST_SKIN,
            solref=(_HARD, 1.0),
        )
    for low, high in np.array(walls).reshape(-1, 2, 3):
        box = {"type": mujoco.mjtGeom.mjGEOM_BOX, "pos": 0.5 * (low + high), "size": 0.5 * (high - low)}
        spec.worldbody.add_geom(**box, contype=0, priority=2, condim=1)
    _add_ball(spec, body)
    _firm_up(spec)
    _add_bones(spec, body)
    for foot in h.FOOT:
        spec.add_sensor(
            type=mujoco.mjtSensor.mjSENS_CONTACT,
            objtype=mujoco.mjtObj.mjOBJ_GEOM,
            objname="ground",
            reftype=mujoco.mjtObj.mjOBJ_BODY,
            refname=h.ROLES[foot],
            intprm=(1 << int(mujoco.mjtConDataField.mjCONDATA_FORCE), _NET_FORCE, 1),
        )
    return spec.compile()


def _add_ball(spec: Any, body: Body) -> None:
    """A held ball lies on one palm, and a constraint keeps the other on it."""
    pockets = (body.shape or standard_shape(body.skeleton)).palms + BALL_RADIUS * np.array(PALM_NORMAL)
    for side, name in enumerate(BALLS):
        hand = spec.body(h.ROLES[h.HAND[side]])
        hand.add_site(name=f"{SIDES[side]}_pocket", pos=pockets[side])
        skin = hand.add_body(name=name, pos=pockets[side]).add_geom(
            name=name, size=(BALL_RADIUS, 0.0, 0.0), mass=NO_MASS, priority=1, conaffinity=0
        )
        skin.solref[0], skin.friction[0] = _BALL_SOFTNESS, 0.7
    for part in _KEPT_OFF:
        spec.geom(part).conaffinity = 2
    spec.add_equality(
        type=mujoco.mjtEq.mjEQ_CONNECT,
        objtype=mujoco.mjtObj.mjOBJ_SITE,
        name1="left_pocket",
        name2="right_pocket",
        active=False,
        solref=(_HARD, 1.0),
        solimp=(0.98, 0.995, 0.005, 0.5, 2.0),
    )


def _add_bones(spec: Any, body: Body) -> None:
    """Fingertips stick out of the hand's capsules, and a hard fall presses flesh down to the bone."""
    for side, name in enumerate(h.SIDES):
        bones = [(joints[side], np.zeros(3), _BONE) for joints in (h.ARM, h.FOREARM, h.HAND, h.SHIN)]
        for finger in ("Thumb", "Index", "Pinky"):
            first = h.ROLES.index(f"{name}Hand{finger}1")
            tip = body.skeleton.offsets[first : first + 3].sum(axis=0) + _CURL * np.array(PALM_NORMAL)
            bones.append((h.HAND[side], tip, _FINGERTIP))
        for number, (joint, place, radius) in enumerate(bones):
            bone = spec.body(h.ROLES[joint]).add_geom(
                name=f"{SIDES[side]}_bone_{number}",
                pos=place,
                size=(radius * body.size, 0.0, 0.0),
                mass=0.0,
                priority=1,
                conaffinity=0,
            )
            bone.solref[0], bone.friction[0] = _HARD, 0.7


def _firm_up(spec: Any) -> None:
    """A baked save is searched clear of these contacts. A live one can meet them, with its weight behind."""
    for pair in spec.pairs:
        if pair.geomname2.endswith(("foot", "palm")) or pair.geomname1.endswith("palm"):
            pair.solref[0] = _HARD
    for side, other in (SIDES, SIDES[::-1]):
        spec.geom(f"{side}_palm").solref[0] = spec.geom(f"{side}_fingers").solref[0] = _BALL_SOFTNESS
        spec.geom(f"{side}_fingers").margin = _SPREAD
        for limb, parts in (
            ("forearm", ("belly", "pelvis", f"{other}_thigh")),
            ("palm", ("head", "chest", "belly", "pelvis", f"{other}_thigh")),
            ("fingers", ("head", "chest", "pelvis", f"{side}_thigh", f"{other}_thigh")),
        ):
            for part in parts:
                spec.add_pair(geomname1=f"{side}_{limb}", geomname2=part, condim=1).solref[0] = _BALL_SOFTNESS
