"""Motion matching: ten times a second, cut to the frame that best fits his pose and where he should go."""

import math
from collections.abc import Collection

import numpy as np
from numpy.typing import ArrayLike

from cleansheet.errors import InputError, require_number
from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.motion import anatomy, contacts
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip, Pose
from cleansheet.motion.skeleton import checked
from cleansheet.synthesis import facing, standard, steering, tracks
from cleansheet.synthesis.cursor import HALF_LIFE, Cursor, as_place
from cleansheet.synthesis.database import Database, future, run_ends, usual_speed
from cleansheet.synthesis.facing import Place
from cleansheet.synthesis.features import HORIZONS, POSE, Weights, features_of, future_features, scales_of
from cleansheet.synthesis.player import Player
from cleansheet.synthesis.preparing import FPS, MOVING
from cleansheet.synthesis.procedural_steps import Footwork
from cleansheet.synthesis.route import SPACING, SPEEDS, TOLERANCE, Route, cannot_follow, locate
from cleansheet.synthesis.search import Index, build_index, nearest
from cleansheet.synthesis.tracks import GROUND, HEADING

_INTERVAL = 0.1  # s between searches
_RUN_OUT = 15  # Frames that must follow one for it to be cut to.
_LONGEST_STEP = 1 / 30  # s; a longer step is taken in parts
_LOYALTY = 0.6  # Cost by which another frame must beat the one that is playing.
_NEARBY = 12  # Frames; a cut this short within a clip is a stutter.
_CORRECTION, _MOST_CORRECTION = 5.0, 0.9  # 1/s and rad/s at which he is turned where the clips fall short
_STOPPING = 1.3  # m/s below which he can come to a halt in a step or two
_BRAKING = 1.6  # m/s², on the way to a goal
_NEAR_GOAL = 0.6  # m within which he shuffles onto it
_SHUFFLE = 1.0  # m/s
_SET_OFF = math.radians(70.0)  # He turns on the spot until he faces this near the way to go.
_STUCK = 4.0  # s without headway after which a route is given up
_AT_EASE = {"arm_abduct": 8, "elbow": 15, "hip_flex": 6, "hip_abduct": 3, "knee": 12, "ankle": 6}


class Matcher:
    """A character who goes where he is told, a frame at a time. He starts standing at the origin."""

    def __init__(self, database: Database, *, weights: Weights | None = None) -> None:
        self.database = database
        self.tags: Collection[str] = ()
        """If any are set, only clips that have all of them are played."""
        usual_speed(database)
        features = features_of(database)
        self._scales = scales_of(features[database.on_foot], weights or Weights())
        self._features, self._futures = features * self._scales, future(database, HORIZONS)
        self._ends = run_ends(database, database.on_foot)
        self._indices: dict[frozenset[str], tuple[Index, Bools]] = {}
        self._stance, at_rest = _stance(database)
        self._at_rest = at_rest * self._scales[:POSE]
        self._motion: Cursor | Footwork = Footwork(self._stance, (0.0, 0.0, 0.0), speed=_SHUFFLE)
        self._player = Player(database.frames.skeleton, self._motion)
        self._spring, self._wait = np.zeros((2, 3)), 0.0

    @property
    def position(self) -> tuple[float, float]:
        """His x and z."""
        x, _, z = self._here
        return x, z

    @property
    def heading(self) -> float:
        """Radians to the left of +Z."""
        return facing.wrapped(self._here[HEADING])

    def step(self, dt: float, velocity: ArrayLike) -> Pose:
        """The pose `dt` seconds on, when he is asked for `velocity`: x and z in m/s. Zero stops him."""
        x, z = checked("velocity", velocity, (2,)).tolist()
        return self._step(dt, x, z, None)

    def step_to(self, dt: float, goal: ArrayLike, *, speed: float) -> Pose:
        """The same, on his way to stand at `goal`: x and z."""
        x, z = checked("goal", goal, (2,)).tolist()
        away_x, away_z = x - self._here[0], z - self._here[2]
        if (distance := math.hypot(away_x, away_z)) < _NEAR_GOAL * self.database.size:
            return self._step(dt, 0.0, 0.0, (x, z))
        pace = min(require_number("speed", speed, low=0.0), math.sqrt(_BRAKING * distance)) / distance
        return self._step(dt, away_x * pace, away_z * pace, None)

    def follow(self, route: Route, *, speed: float, tolerance: float = TOLERANCE) -> Clip:
        """Put him at the start of `route`, already under way, and record him at 60 fps until its end."""
        speed, start = require_number("speed", speed, low=SPEEDS[0], high=SPEEDS[1]), as_place(route.at(0.0))
        coming = future_features(steering.along(route, 0.0, start, speed)) * self._scales[POSE:]
        misfits = np.square(self._features[:, POSE:] - coming).sum(axis=1)
        frames = self._index()[0].labels
        self._motion = Cursor(self.database, int(frames[misfits[frames].argmin()]), start)
        self._player = player = Player(self.database.frames.skeleton, self._motion)
        bodies, progress, furthest, gained_at = [player.pose.copy()], 0.0, 0.0, 0
        while progress < route.length - SPACING:
            self._pursue(steering.along(route, progress, self._here, speed), 1.0 / FPS)
            bodies.append(player.pose.copy())
            progress, error = locate(route, np.array(self._here), progress)
            if progress > furthest + SPACING:
                furthest, gained_at = progress, len(bodies)
            if error > tolerance or len(bodies) - gained_at > _STUCK * FPS:
                raise cannot_follow(route, progress, "Add clips that do that, ease the path, or go slower.")
        recorded = standard.recording(self.database.frames.skeleton, bodies, FPS)
        return self.database.rig.from_standard(recorded, exact=False)

    @property
    def _here(self) -> Place:
        return self._motion.here if isinstance(self._motion, Cursor) else self._motion.place

    def _step(self, dt: float, x: float, z: float, spot: tuple[float, float] | None) -> Pose:
        parts = math.ceil(require_number("dt", dt, low=1e-6, high=60.0) / _LONGEST_STEP)
        for _ in range(parts):
            steps = steering.steer(self._spring, self._here[HEADING], (x, 0.0, z), dt / parts)
            if self._stands(x, z, spot):
                self._player.advance(dt / parts)
            else:
                self._pursue(steps, dt / parts)
        pose = self._player.pose
        return self.database.rig.pose(pose[h.HIPS, 4:], standard.pose_rotations(pose))

    def _stands(self, x: float, z: float, spot: tuple[float, float] | None) -> bool:
        """Hand over to footwork to stop, to shuffle onto a spot and to turn before setting off."""
        motion, size = self._motion, self.database.size
        resting = math.hypot(x, z) < 0.5 * MOVING * size
        if isinstance(motion, Cursor):
            speed = self.database.speeds[motion.frame]
            # Clips without a stop never slow him, so he also halts once he should have.
            if not resting or (speed > _STOPPING * size and self._spring[0, 0] > 0.5 * _STOPPING * size):
                return False
            here = motion.here
            self._motion = motion = Footwork(self._stance, here, speed=_SHUFFLE, feet=self._player.pose)
            motion.goal = facing.to_world(here, (0.0, here[HEADING], 0.2 * min(speed, _STOPPING)))
            self._player.play(motion, half_life=1.5 * HALF_LIFE)
        if resting:
            motion.goal = motion.goal if spot is None else (spot[0], motion.goal[HEADING], spot[1])
            return True
        motion.goal = motion.goal[0], math.atan2(x, z), motion.goal[2]
        return abs(facing.wrapped(motion.goal[HEADING] - motion.place[HEADING])) > _SET_OFF

    def _pursue(self, steps: Floats, dt: float) -> None:
        """Play on for `dt`, aiming to make `steps` (see `steering`)."""
        motion = self._motion
        self._wait -= dt
        if not isinstance(motion, Cursor) or self._wait <= 0.0 or self._runs_out(motion.frame):
            motion = self._match(steps)
        wanted, given = steps[0], self._futures[motion.frame, 0]
        miss = facing.wrapped(math.atan2(wanted[0], wanted[2]) - math.atan2(given[0], given[2]))
        turn = min(max(_CORRECTION * miss, -_MOST_CORRECTION), _MOST_CORRECTION)
        x, heading, z = motion.here
        motion.put((x, heading + turn * dt * min(self.database.speeds[motion.frame], 1.0), z))
        self._player.advance(dt)

    def _runs_out(self, frame: int) -> bool:
        return bool(self._ends[frame] - frame <= _LONGEST_STEP * FPS + 1)

    def _match(self, steps: Floats) -> Cursor:
        index, allowed = self._index()
        motion, self._wait = self._motion, _INTERVAL
        pose = self._features[motion.frame, :POSE] if isinstance(motion, Cursor) else self._at_rest
        query = np.concatenate((pose, future_features(steps) * self._scales[POSE:]))
        if isinstance(motion, Cursor) and allowed[motion.frame] and not self._runs_out(motion.frame):
            playing = float(np.square(self._features[motion.frame] - query).sum())
            frame = nearest(index, query, playing - _LOYALTY)[0]
            if frame < 0 or abs(frame - motion.frame) < _NEARBY:
                return motion
        else:
            frame = nearest(index, query)[0]
        self._motion = Cursor(self.database, frame, self._here)
        self._player.play(self._motion, half_life=HALF_LIFE)
        return self._motion

    def _index(self) -> tuple[Index, Bools]:
        """The frames that `tags` allow, and an index of those among them that can be cut to."""
        database, tags = self.database, frozenset([self.tags] if isinstance(self.tags, str) else self.tags)
        if tags not in self._indices:
            allowed = database.on_foot.copy()
            for tag in sorted(tags):
                if tag not in database.tags:
                    raise InputError(f"There is no tag {tag!r}. Use {', '.join(database.tags) or 'none'}.")
                allowed &= np.isin(database.clip_of, database.tags[tag])
            # Standing is left to footwork: a frame that goes nowhere would only ever match itself.
            going = np.hypot(*self._futures[:, 0, GROUND].T) > 0.5 * MOVING * database.size * HORIZONS[0]
            frames = np.flatnonzero(allowed & going & (self._ends - np.arange(len(database)) >= _RUN_OUT))
            if not len(frames):
                which = f" with the tags {', '.join(sorted(tags))}" if tags else ""
                raise InputError(f"No clip{which} walks or runs for {_RUN_OUT / FPS:g} s on end. Add one.")
            self._indices[tags] = build_index(self._features[frames], frames), allowed & going
        return self._indices[tags]


def _stance(database: Database) -> tuple[Clip, Floats]:
    """A still pose at the origin, and its features: the database's stillest, or else a made-up one."""
    frames, skeleton = database.frames, database.frames.skeleton
    stir = contacts.speeds(frames.world_positions(), FPS).max(axis=1)
    stir[~(database.on_foot & database.planted.all(axis=1))] = np.inf
    if stir[frame := int(stir.argmin())] < 0.5 * MOVING * database.size:
        still = frames[frame : frame + 1]
        still = tracks.carried(still, tracks.track_of(still), np.zeros(3))
    else:
        still = Clip.from_root(skeleton, (0, 0, 0), [anatomy.rotations_from_angles(_AT_EASE)], fps=FPS)
        sunk = (contacts.standing_toe_heights(skeleton) - still.world_positions()[0, h.TOE, 1]).min()
        still = Clip.from_root(skeleton, (0, sunk, 0), still.rotations, fps=FPS)
    feet = still.world_positions()[0, list(h.FOOT)].ravel()
    return standard.joined([still, still]), np.pad(feet, (0, POSE - len(feet)))
