"""What each kind of capture system would measure of a known clip, and how far a solve is from that clip."""

import json
from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from cleansheet.capture import Points, Readings
from cleansheet.capture.marker_sets import KNOWN
from cleansheet.capture.sites import key
from cleansheet.capture.subject import Subject
from cleansheet.formats.capture.openpose import MODELS, Camera, Views
from cleansheet.geometry import quaternions as q
from cleansheet.motion import Clip, anatomy
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import retime
from cleansheet.motion.contacts import standing_toe_heights

_LIMBS = "SHO UPA ELB FRM WRA WRB FIN THI KNE SHN ANK HEE TOE MT5 FHD BHD FWT BWT"
CMU = ("C7", "T10", "CLAV", "STRN", "RBAC", *(side + part for side in "LR" for part in _LIMBS.split()))
_PARTS = {
    "upper_arm": h.ARM,
    "forearm": h.FOREARM,
    "hand": h.HAND,
    "thigh": h.THIGH,
    "shin": h.SHIN,
    "foot": h.FOOT,
}
SENSORS = {"pelvis": h.HIPS, "chest": h.CHEST, "head": h.HEAD} | {
    f"{side}_{part}": joints[index]
    for index, side in enumerate(("left", "right"))
    for part, joints in _PARTS.items()
}
MAIN_JOINTS = [h.HEAD, *h.ARM, *h.FOREARM, *h.HAND, *h.THIGH, *h.SHIN, *h.FOOT]
LONG_SEGMENTS = [h.HIPS, h.CHEST, *h.ARM, *h.FOREARM, *h.THIGH, *h.SHIN]


def exercise(seconds=4.0, fps=60.0):
    """Someone with long shins and short forearms steps, bends and waves, always with a toe on the ground."""
    usual = h.standard_skeleton(1.75)
    offsets = usual.offsets.copy()
    offsets[list(h.FOOT), 1] -= 0.04
    offsets[h.HIPS, 1] += 0.04
    offsets[list(h.HAND)] *= 0.88
    skeleton, times = replace(usual, offsets=offsets), np.arange(round(seconds * fps)) / fps
    rotations = q.identity(len(times), len(skeleton))
    for pose, time in zip(rotations, times, strict=True):
        angles = {
            "turn": 25 * time,
            "spine_flex": 15 * np.sin(2 * time),
            "spine_twist": 20 * np.sin(3 * time),
        }
        for side, phase in (("left_", 0.0), ("right_", np.pi)):
            swing, slow = np.sin(4 * time + phase), np.sin(2.3 * time + phase)
            angles |= {
                side + "hip_flex": 25 + 25 * swing,
                side + "hip_abduct": 10 + 8 * slow,
                side + "knee": 45 + 35 * np.sin(4 * time + phase + 0.5),
                side + "ankle": 10 + 10 * slow,
                side + "arm_flex": 30 - 45 * swing,
                side + "arm_abduct": 45 + 30 * slow,
                side + "elbow": 65 + 40 * np.sin(3 * time + phase),
            }
        pose[: h.BODY] = anatomy.rotations_from_angles(angles)
    toes = Clip.from_root(skeleton, (0, 0, 0), rotations, fps=fps).world_positions()[:, h.TOE]
    steps = np.diff(toes, axis=0)[np.arange(len(toes) - 1), toes[1:, :, 1].argmin(axis=1)]
    root = -np.cumsum([(0, 0, 0), *steps], axis=0)
    root[:, 1] = standing_toe_heights(skeleton)[0] - toes[..., 1].min(axis=1)
    return Clip.from_root(skeleton, gaussian_filter1d(root, 0.04 * fps, axis=0), rotations, fps=fps)


def points_on(clip, names=CMU, *, on_skin=False, bias=0.005, noise=0.001, seed=0):
    """Each point misplaced for good by `bias` metres along each axis, and in each frame by `noise`.

    A name that both a marker and a keypoint have is the keypoint's, unless `on_skin`.
    """
    random, sites = np.random.default_rng(seed), KNOWN[0].sites | ({} if on_skin else KNOWN[1].sites)
    usual = Subject.usual([sites[key(name)] for name in names], 1.75)
    offsets = usual.offsets + random.normal(0.0, bias, usual.offsets.shape)
    places, turns = clip.world_transforms()
    positions = places[:, usual.anchors] + q.rotate(turns[:, usual.segments], offsets)
    return Points(names, positions + random.normal(0.0, noise, positions.shape), fps=clip.fps)


def damaged(points, *, share=0.1, swaps=10, seed=0):
    """With `share` of the samples lost in half-second gaps, and labels swapped.

    Every other swap is between nearest neighbours, and a third of them last to the end.
    """
    random, positions = np.random.default_rng(seed), points.positions.copy()
    frames, count, _ = positions.shape
    gap = round(0.5 * points.fps)
    while np.isnan(positions[..., 0]).mean() < share:
        start = random.integers(frames - gap)
        positions[start : start + gap, random.integers(count)] = np.nan
    for swap in range(swaps):
        first, second = random.choice(count, 2, replace=False)
        if swap % 2:
            second = np.linalg.norm(points.positions[0] - points.positions[0, first], axis=1).argsort()[1]
        start = random.integers(gap, frames - gap)
        span = slice(start, frames if swap % 3 == 0 else start + gap * random.integers(1, 5))
        positions[span, [first, second]] = positions[span, [second, first]]
    return replace(points, positions=positions)


def filmed(points, *, cameras=4, noise=3.0, outliers=0.03, seed=0):
    """Through 1080p cameras in a ring, with `noise` in pixels. As many as `outliers` are lost, too."""
    random, views, lenses = np.random.default_rng(seed), [], []
    middle = points.positions.mean(axis=(0, 1))
    radius = 3.5 + np.linalg.norm(points.positions - middle, axis=2).max()
    matrix = np.array([[1400.0, 0.0, 960.0], [0.0, 1400.0, 540.0], [0.0, 0.0, 1.0]])
    k1, k2, p1, p2 = lens = (-0.2, 0.05, 0.002, -0.001)
    for index in range(cameras):
        angle = 0.4 + 2.0 * np.pi * index / max(cameras, 4)
        origin = np.add(middle, (radius * np.sin(angle), 1.0, radius * np.cos(angle)))
        turn = Rotation.align_vectors([(0, 0, 1), (0, -1, 0)], [middle - origin, (0, 1, 0)], [np.inf, 1])[0]
        x, y, z = np.moveaxis((points.positions - origin) @ turn.as_matrix().T, 2, 0)
        x, y = x / z, y / z
        r = x * x + y * y
        swell = 1 + k1 * r + k2 * r * r
        u = x * swell + 2 * p1 * x * y + p2 * (r + 2 * x * x)
        v = y * swell + 2 * p2 * x * y + p1 * (r + 2 * y * y)
        seen = np.stack((u, v, np.ones_like(u)), axis=2) @ matrix.T
        wild = random.random(u.shape) < outliers
        seen += random.normal(0.0, 1.0, seen.shape) * np.where(wild, 100.0, noise)[..., None]
        seen[..., 2] = random.uniform(0.5, 1.0, u.shape)
        seen[random.random(u.shape) < outliers] = 0.0
        views.append(seen)
        lenses.append(Camera(f"cam{index + 1}", matrix, turn.as_rotvec(), -turn.apply(origin), lens))
    return Views(tuple(lenses), points.names, np.array(views))


def keypoints_on(clip, *, count=25, noise=0.0, seed=0):
    return points_on(clip, MODELS[count], bias=0.007, noise=noise, seed=seed)


def after_standing(clip, *, arms=0.0):
    """`clip` from the origin, led in by 1.5 s of the calibration pose and a second's blend into it."""
    fps, skeleton = clip.fps, clip.skeleton
    times = np.arange(round((clip.duration + 2.5) * fps)) / fps - 2.0
    # Time starts slowly, as a person must accelerate.
    clip = retime(clip, np.where(times < 1.0, 0.5 * np.maximum(times, 0.0) ** 2, times - 0.5), fps=fps)
    rotations, root = clip.rotations.copy(), clip.translations[:, 0].copy()
    ahead = q.rotate(rotations[0, 0], (0, 0, 1))
    back = q.from_rotvec((0, -np.arctan2(ahead[0], ahead[2]), 0))
    rotations[:, 0], root = q.multiply(back, rotations[:, 0]), q.rotate(back, root - root[0] * (1, 0, 1))
    stance = q.identity(len(skeleton))
    stance[: h.BODY] = anatomy.rotations_from_angles({"arm_abduct": arms})
    share = (0.5 - 0.5 * np.cos(np.pi * np.clip(times + 0.8, 0.0, 0.8) / 0.8))[:, None]
    rotations = q.slerp(stance, rotations, share)
    # He gets from one pose to the other on the toe that is lower in it.
    toes = Clip.from_root(skeleton, (0, 0, 0), rotations, fps=fps).world_positions()[:, h.TOE]
    start = round(2.0 * fps)
    toe = toes[:, toes[start, :, 1].argmin()]
    root[:start] += toe[start] - toe[:start]
    root[:, 1] += (1.0 - share[:, 0]) * (skeleton.offsets[0, 1] - root[0, 1])
    root -= root[0] * (1, 0, 1)
    # Optical jitter, differentiated twice, would be a shaking that no body has.
    rotations = gaussian_filter1d(q.continuous(rotations), 0.012 * fps, axis=0, mode="nearest")
    rotations /= np.linalg.norm(rotations, axis=2, keepdims=True)
    return Clip.from_root(
        skeleton, gaussian_filter1d(root, 0.012 * fps, axis=0, mode="nearest"), rotations, fps=fps
    )


def sensed(clip, *, magnetometer=True, names=tuple(SENSORS), seed=0):
    """Consumer sensors, strapped on any way up. Without magnetometers z points within a few degrees of ahead.

    Gyroscope: 0.5°/s of bias that wanders by 0.05°/s, 0.3°/s of noise, 0.5% of scale error. Accelerometer:
    0.05 m/s² of bias and 0.1 of noise. Magnetometer: 0.5% of the field as bias and 2% as noise.
    """
    random, joints, fps = np.random.default_rng(seed), [SENSORS[name] for name in names], clip.fps
    places, turns = (values[:, joints] for values in clip.world_transforms())
    bones = 0.5 * clip.skeleton.offsets[np.add(joints, 1)] * ~np.isin(joints, (h.HEAD, *h.HAND))[:, None]
    places = places + q.rotate(turns, np.add(bones, (0.0, 0.0, -0.06)))
    mounts = q.from_rotvec(random.normal(0.0, 2.0 if magnetometer else (0.1, 0.03, 0.1), (len(joints), 3)))
    turns = q.multiply(turns, q.multiply(q.inverse(turns[0]), mounts))
    steps = q.to_rotvec(q.multiply(q.inverse(turns[:-1]), turns[1:])) * fps
    turning = 0.5 * (np.concatenate((steps[:1], steps)) + np.concatenate((steps, steps[-1:])))
    push = np.pad(np.diff(places, 2, axis=0), ((1, 1), (0, 0), (0, 0)), mode="edge") * fps**2

    def spoilt(values, bias, noise):
        return values + random.normal(0.0, bias, values.shape[1:]) + random.normal(0.0, noise, values.shape)

    wander = np.linspace(0.0, 1.0, len(clip))[:, None, None] * random.normal(0.0, 0.05, turning.shape[1:])
    turning = turning * random.normal(1.0, 0.005, turning.shape[1:]) + np.radians(spoilt(wander, 0.5, 0.3))
    force = spoilt(q.rotate(q.inverse(turns), np.add(push, (0.0, 9.81, 0.0))), 0.05, 0.1)
    field = spoilt(q.rotate(q.inverse(turns), (15.0, -44.0, -12.0)), 0.25, 1.0)
    return Readings(names, turning, force, field if magnetometer else None, fps=fps)


def joint_error(solved, truth, *, from_hips=False):
    """The mean distance between the main joints, in metres."""
    gaps = solved.world_positions()[:, : h.BODY] - truth.world_positions()[:, : h.BODY]
    gaps = gaps - from_hips * gaps[:, h.THIGH].mean(axis=1, keepdims=True)
    return np.linalg.norm(gaps[:, MAIN_JOINTS], axis=2).mean()


def turn_error(solved, truth, joints=LONG_SEGMENTS):
    """The mean angle between segments' world rotations, in degrees."""
    first, second = (clip.world_transforms()[1][:, joints] for clip in (solved, truth))
    return np.degrees(np.linalg.norm(q.to_rotvec(q.multiply(first, q.inverse(second))), axis=2)).mean()


def largest_step(clip):
    """The most that any joint turns from one frame to the next, in degrees."""
    steps = q.to_rotvec(q.multiply(q.inverse(clip.rotations[:-1]), clip.rotations[1:]))
    return np.degrees(np.linalg.norm(steps, axis=2)).max()


def hinge_errors(solved, cmu):
    """RMS degrees between each knee's and elbow's bend and that in CMU's AMC, less their mean difference."""

    def bend(clip, *names):
        top, middle, end = np.moveaxis(clip.world_positions()[:, [*map(clip.skeleton.index, names)]], 1, 0)
        return np.degrees(np.linalg.norm(q.to_rotvec(q.between(middle - top, end - middle)), axis=1))

    chains = {
        "knee": ("UpLeg Leg Foot", "femur tibia foot"),
        "elbow": ("Arm ForeArm Hand", "humerus radius wrist"),
    }
    return {
        f"{side.lower()} {name}": np.std(
            bend(solved, *(side + part for part in ours.split()))
            - bend(cmu, *(side[0].lower() + part for part in theirs.split()))
        )
        for name, (ours, theirs) in chains.items()
        for side in h.SIDES
    }


def csv_text(measured, *, delimiter=",", decimal="."):
    if isinstance(measured, Points):
        blocks = {"": measured.positions}
    else:
        blocks = {"gyr_": measured.gyroscope, "acc_": measured.accelerometer, "mag_": measured.magnetometer}
    blocks = {kind: block for kind, block in blocks.items() if block is not None}
    header = ["time", *(f"{n}_{kind}{axis}" for kind in blocks for n in measured.names for axis in "xyz")]
    table = np.hstack([block.reshape(len(block), -1) for block in blocks.values()])
    rows = [_cells([frame / measured.fps, *row], decimal) for frame, row in enumerate(table)]
    return "".join(delimiter.join(row) + "\n" for row in [header, *rows])


def trc_text(points, *, units="m", decimal="."):
    frames, count, _ = points.positions.shape
    rows = [
        ["PathFileType", "4", "(X/Y/Z)", "trial.trc"],
        ["DataRate", "CameraRate", "NumFrames", "NumMarkers", "Units"],
        [*_cells([points.fps] * 2, decimal), str(frames), str(count), units],
        ["Frame#", "Time", *(cell for name in points.names for cell in (name, "", ""))],
        ["", "", *(f"{axis}{index + 1}" for index in range(count) for axis in "XYZ")],
        [],
        *(
            [str(i + 1), *_cells([i / points.fps, *row.ravel()], decimal)]
            for i, row in enumerate(points.positions)
        ),
    ]
    return "".join("\t".join(row) + "\n" for row in rows)


def _cells(values, decimal):
    return ["" if np.isnan(value) else f"{value:.6f}".replace(".", decimal) for value in values]


def write_views(views, folder):
    """As OpenPose and Pose2Sim leave them. A small figure stands in the background."""
    tables = ["[metadata]\nadjusted = false\n"]
    for camera, frames in zip(views.cameras, views.keypoints, strict=True):
        fields = {name: np.asarray(value).tolist() for name, value in vars(camera).items()}
        tables.append(f"[{camera.name}]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in fields.items()))
        (place := folder / f"{camera.name}_json").mkdir(parents=True)
        for frame, seen in enumerate(frames):
            people = [{"pose_keypoints_2d": (seen * size).ravel().tolist()} for size in ((0.3, 0.3, 1), 1)]
            (place / f"take1_{frame:012}_keypoints.json").write_text(json.dumps({"people": people}))
    (folder / "calibration.toml").write_text("\n".join(tables))
