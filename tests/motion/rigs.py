"""Humanoids as other tools build them, and motion on them that is worked out without `Rig`."""

from dataclasses import dataclass, replace

import numpy as np

from cleansheet.editing.feet import ease, place_feet
from cleansheet.geometry import quaternions as q
from cleansheet.motion import Clip, Skeleton, anatomy, body
from cleansheet.motion import humanoid as h

STANDARD = h.standard_skeleton()


def _hand(pattern, fingers, numbers="123", before=""):
    return [
        "Hand> "
        + (f"{before.format(f=name)}, " if before and role != "Thumb" else "")
        + ", ".join(f"{pattern.format(f=name, n=n)}=Hand{role}{i + 1}" for i, n in enumerate(numbers))
        for role, name in zip(h.FINGERS, fingers.split(), strict=True)
    ]


# A line is a chain of name=Role, hung from the role before ">". In a name, ~ stands for the side.
CONVENTIONS = {
    "mixamo": (
        ("Left", "Right"),
        "m:Hips=Hips, m:Spine=Spine, m:Spine1=Spine1, m:Spine2=Spine2, m:Neck=Neck, m:Head=Head, "
        "m:HeadTop_End",
        "Spine2> m:~Shoulder=Shoulder, m:~Arm=Arm, m:~ForeArm=ForeArm, m:~Hand=Hand",
        "Hips> m:~UpLeg=UpLeg, m:~Leg=Leg, m:~Foot=Foot, m:~ToeBase=ToeBase, m:~Toe_End",
        *_hand("m:~Hand{f}{n}", "Thumb Index Middle Ring Pinky"),
    ),
    "unreal": (
        ("l", "r"),
        "root, pelvis=Hips, spine_01=Spine, spine_02, spine_03=Spine1, spine_04, spine_05=Spine2, "
        "neck_01=Neck, neck_02, head=Head",
        "Spine2> clavicle_~=Shoulder, upperarm_~=Arm, lowerarm_~=ForeArm, hand_~=Hand",
        "Hips> thigh_~=UpLeg, calf_~=Leg, foot_~=Foot, ball_~=ToeBase",
        "Arm> upperarm_twist_01_~",
        "ForeArm> lowerarm_twist_01_~",
        "Hips> ik_foot_~",
        *_hand("{f}_0{n}_~", "thumb index middle ring pinky", before="{f}_metacarpal_~"),
    ),
    "unity": (
        ("Left", "Right"),
        "Hips=Hips, Spine=Spine, Chest=Spine1, UpperChest=Spine2, Neck=Neck, Head=Head",
        "Spine2> ~Shoulder=Shoulder, ~UpperArm=Arm, ~LowerArm=ForeArm, ~Hand=Hand",
        "Hips> ~UpperLeg=UpLeg, ~LowerLeg=Leg, ~Foot=Foot, ~Toes=ToeBase",
        *_hand("~{f}{n}", "Thumb Index Middle Ring Little", ("Proximal", "Intermediate", "Distal")),
    ),
    "vrm": (
        ("L", "R"),
        "Root, J_Bip_C_Hips=Hips, J_Bip_C_Spine=Spine, J_Bip_C_Chest=Spine2, J_Bip_C_Neck=Neck, "
        "J_Bip_C_Head=Head",
        "Spine2> J_Bip_~_Shoulder=Shoulder, J_Bip_~_UpperArm=Arm, J_Bip_~_LowerArm=ForeArm, "
        "J_Bip_~_Hand=Hand",
        "Hips> J_Bip_~_UpperLeg=UpLeg, J_Bip_~_LowerLeg=Leg, J_Bip_~_Foot=Foot, J_Bip_~_ToeBase=ToeBase",
        "Spine2> J_Sec_~_Bust1",
        *_hand("J_Bip_~_{f}{n}", "Thumb Index Middle Ring Little"),
    ),
    "rigify": (
        ("L", "R"),
        "root, DEF-spine=Hips, DEF-spine.001=Spine, DEF-spine.002=Spine1, DEF-spine.003=Spine2, "
        "DEF-spine.004=Neck, DEF-spine.005, DEF-spine.006=Head",
        "root> DEF-shoulder.~=Shoulder",
        "root> DEF-upper_arm.~=Arm, DEF-upper_arm.~.001, DEF-forearm.~=ForeArm, DEF-forearm.~.001, "
        "DEF-hand.~=Hand",
        "root> DEF-thigh.~=UpLeg, DEF-thigh.~.001, DEF-shin.~=Leg, DEF-shin.~.001, DEF-foot.~=Foot, "
        "DEF-toe.~=ToeBase",
        *_hand("DEF-{f}.0{n}.~", "thumb f_index f_middle f_ring f_pinky"),
    ),
    "biped": (
        ("L", "R"),
        "Bip01, Bip01 Pelvis=Hips, Bip01 Spine=Spine, Bip01 Spine1=Spine2, Bip01 Neck=Neck, Bip01 Head=Head, "
        "Bip01 HeadNub",
        "Neck> Bip01 ~ Clavicle=Shoulder, Bip01 ~ UpperArm=Arm, Bip01 ~ Forearm=ForeArm, Bip01 ~ Hand=Hand",
        "Spine> Bip01 ~ Thigh=UpLeg, Bip01 ~ Calf=Leg, Bip01 ~ Foot=Foot, Bip01 ~ Toe0=ToeBase",
        *_hand("Bip01 ~ Finger{f}{n}", "0 1 2 3 4", ("", "1", "2")),
    ),
    "daz": (
        ("l", "r"),
        "hip=Hips, abdomenLower=Spine, abdomenUpper, chestLower=Spine1, chestUpper=Spine2, neckLower=Neck, "
        "neckUpper, head=Head",
        "Spine2> ~Collar=Shoulder, ~ShldrBend=Arm, ~ShldrTwist, ~ForearmBend=ForeArm, ~ForearmTwist, "
        "~Hand=Hand",
        "Hips> ~Buttock, ~ThighBend=UpLeg, ~ThighTwist, ~Shin=Leg, ~Foot=Foot, ~Toe=ToeBase",
        *_hand("~{f}{n}", "Thumb Index Mid Ring Pinky"),
    ),
    "cmu bvh": (
        ("Left", "Right"),
        "Hips=Hips, LowerBack=Spine, Spine=Spine1, Spine1=Spine2, Neck=Neck, Neck1, Head=Head",
        "Spine2> ~Shoulder=Shoulder, ~Arm=Arm, ~ForeArm=ForeArm, ~Hand=Hand, ~FingerBase, ~HandIndex1",
        "Hips> ~HipJoint, ~UpLeg=UpLeg, ~Leg=Leg, ~Foot=Foot, ~ToeBase=ToeBase",
    ),
    "cmu asf": (
        ("l", "r"),
        "root=Hips, lowerback=Spine, upperback=Spine1, thorax=Spine2, lowerneck=Neck, upperneck, head=Head",
        "Spine2> ~clavicle=Shoulder, ~humerus=Arm, ~radius=ForeArm, ~wrist, ~hand=Hand, ~fingers",
        "Hips> ~hipjoint, ~femur=UpLeg, ~tibia=Leg, ~foot=Foot, ~toes=ToeBase",
    ),
    "rokoko": (
        ("Left", "Right"),
        "Root, Hips=Hips, Spine1=Spine, Spine2, Spine3=Spine1, Spine4=Spine2, Neck=Neck, Head=Head",
        "Spine2> ~Shoulder=Shoulder, ~Arm=Arm, ~ForeArm=ForeArm, ~Hand=Hand",
        "Hips> ~Thigh=UpLeg, ~Shin=Leg, ~Foot=Foot, ~Toe=ToeBase, ~ToeTip",
        *_hand("~Finger{f}{n}", "1 2 3 4 5", ("Proximal", "Medial", "Distal"), before="~Finger{f}Metacarpal"),
    ),
    "xsens": (
        ("Left", "Right"),
        "Hips=Hips, Chest=Spine, Chest2, Chest3=Spine1, Chest4=Spine2, Neck=Neck, Head=Head",
        "Spine2> ~Collar=Shoulder, ~Shoulder=Arm, ~Elbow=ForeArm, ~Wrist=Hand",
        "Hips> ~HipJoint, ~Hip=UpLeg, ~Knee=Leg, ~Ankle=Foot, ~Toe=ToeBase",
    ),
    "thirteen joints": (
        ("left", "right"),
        "body=Hips, middle=Spine, neck=Neck",
        "Spine> ~_shoulder=Arm, ~_elbow=ForeArm",
        "Hips> ~_thigh=UpLeg, ~_knee=Leg, ~_ankle=Foot",
    ),
}

A_POSE = q.identity(52)
A_POSE[: h.BODY] = anatomy.rotations_from_angles({"arm_abduct": 45, "elbow": 25})


@dataclass
class Built:
    skeleton: Skeleton
    roles: dict
    """The right answer."""
    model: Skeleton
    """The standard skeleton that it was built on."""
    carriers: np.ndarray
    offsets: np.ndarray
    """From each joint's carrier, in the T-pose."""
    axes: np.ndarray

    def perform(self, clip):
        """A clip of `model`, with each joint riding on the role that carries it."""
        positions, rotations = clip.world_transforms()
        fixed = np.broadcast_to(q.identity(), (len(clip), 1, 4))
        turns = np.concatenate((rotations, fixed), axis=1)[:, self.carriers]
        places = np.pad(positions, ((0, 0), (0, 1), (0, 0)))[:, self.carriers] + q.rotate(turns, self.offsets)
        turns, parents = q.multiply(turns, self.axes), self.skeleton.parents
        back = q.inverse(np.concatenate((turns, fixed), axis=1)[:, parents])
        moves = q.rotate(back, places - np.pad(places, ((0, 0), (0, 1), (0, 0)))[:, parents])
        return Clip(self.skeleton, moves, q.multiply(back, turns), fps=clip.fps, name=clip.name)

    def at(self, clip, *roles):
        return clip.world_positions()[:, [self.skeleton.index(self.roles[role]) for role in roles]]


def build(convention, *, model=STANDARD, rest=None, odd_axes=True, lift=0.0):
    """A skeleton in a convention, resting in the standard pose `rest`, `lift` metres off the ground."""
    sides, trunk, *limbs = CONVENTIONS[convention]
    t_pose = model.rest_transforms()[0]
    names, parents, carriers, places, roles = [], [], [], [], {}
    lines = [(trunk, "", "")] + [(line, *side) for side in zip(h.SIDES, sides, strict=True) for line in limbs]
    for line, side, spelling in lines:
        above, _, chain = line.rpartition("> ")
        parent = names.index(roles.get(side + above) or roles.get(above, above)) if above else -1
        links = [item.replace("~", spelling).partition("=")[::2] for item in chain.split(", ")]
        for place, (name, role) in enumerate(links):
            carrier = h.ROLES.index(side + role) if role else carriers[parent] if parent >= 0 else -1
            later = [h.ROLES.index(side + r) for _, r in links[place:] if r]
            if role:
                roles[side + role], point = name, t_pose[carrier]
            elif parent < 0:
                point = np.zeros(3)
            else:
                point = (
                    (places[parent] + t_pose[later[0]]) / 2 if later else places[parent] + model.tips[carrier]
                )
            names, parents = [*names, name], [*parents, parent]
            carriers, places, parent = [*carriers, carrier], [*places, point], len(names) - 1
    count, random = len(names), np.random.default_rng(1)
    axes = q.from_rotvec(random.normal(size=(count, 3))) if odd_axes else q.identity(count)
    offsets = np.array(places) - np.pad(t_pose, ((0, 1), (0, 0)))[carriers]
    built = Built(Skeleton(names, parents, offsets), roles, model, np.array(carriers), offsets, axes)
    turns = q.identity(52) if rest is None else rest
    pose = built.perform(Clip.from_root(model, t_pose[0] + (0, lift, 0), [turns], fps=1))
    built.skeleton = Skeleton(names, parents, pose.translations[0], rotations=pose.rotations[0])
    return built


def reshaped(*, legs=1.0, arms=1.0, trunk=1.0, shoulders=1.0):
    """A standard skeleton with other proportions, standing on the ground."""
    offsets = STANDARD.offsets.copy()
    offsets[[*h.SHIN, *h.FOOT]] *= legs
    offsets[[*h.FOREARM, *h.HAND]] *= arms
    offsets[h.SPINE : h.HEAD] *= trunk
    offsets[list(h.ARM)] *= shoulders
    offsets[h.HIPS, 1] += (legs - 1.0) * -STANDARD.offsets[[h.SHIN[0], h.FOOT[0]], 1].sum()
    return replace(STANDARD, offsets=offsets)


def flailing(skeleton=STANDARD, *, frames=12, size=0.25):
    random = np.random.default_rng(0)
    rotations = q.from_rotvec(random.normal(0.0, size, (frames, len(skeleton), 3)))
    return Clip.from_root(skeleton, random.normal(1.0, 0.3, (frames, 3)), rotations, fps=30)


def posing(skeleton=STANDARD, *, frames=1, fps=60.0, **degrees):
    """A held pose with the hips at their standing height."""
    rotations = q.identity(frames, 52)
    rotations[:, : h.BODY] = anatomy.rotations_from_angles(degrees)
    return Clip.from_root(skeleton, skeleton.offsets[0], rotations, fps=fps)


def walk(*, turn=0.0):
    """Three seconds of walking, `turn` degrees from +Z, and when each foot is down (frames, 2)."""
    clip = posing(frames=181, arm_abduct=20, elbow=40, hip_flex=15, knee=30, ankle=15, spine_flex=9)
    bodies, times = body.bodies_of(clip), clip.times
    bodies[..., 4:] += np.outer(times - 0.05, (0, 0, 0.6))[:, None] - (0, 0.06, 0)
    feet, down = bodies[:, list(h.FOOT)], np.zeros((len(clip), 2), bool)
    for side in (0, 1):
        steps, phase = np.divmod(times + 0.5 * side, 1.0)
        swing = np.clip((phase - 0.6) / 0.4, 0.0, 1.0)
        feet[:, side, 5] = 0.085 + 0.07 * np.sin(np.pi * swing)
        feet[:, side, 6] = 0.6 * (steps + ease(swing) - 0.5 * side + 0.25)
        down[:, side] = (phase > 0.02) & (phase < 0.58)
    clip = body.with_bodies(clip, place_feet(bodies, feet, clip.fps, sink=0.0))
    heading, rotations = q.from_rotvec((0.0, np.radians(turn), 0.0)), clip.rotations.copy()
    rotations[:, 0] = q.multiply(heading, rotations[:, 0])
    return Clip.from_root(
        STANDARD, q.rotate(heading, clip.translations[:, 0]), rotations, fps=60, name="walk"
    ), down


def degrees_between(a, b):
    return np.degrees(np.linalg.norm(q.to_rotvec(q.multiply(a, q.inverse(b))), axis=-1))
