"""The agent drives the simulated keeper's joints."""

from typing import Any

import gymnasium
import numpy as np

from cleansheet.control.controller import STEPS, TICK
from cleansheet.errors import InputError, require_number
from cleansheet.football.goal import Goal
from cleansheet.football.shot import Shot
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.evaluation.suites import suite
from cleansheet.keeper.gym.rendering import RENDER_MODES, checked_mode, pixels
from cleansheet.keeper.gym.shooter import Values
from cleansheet.keeper.keeper import Keeper
from cleansheet.keeper.match import Match
from cleansheet.keeper.referee import SAVES
from cleansheet.keeper.simulated.athlete import athlete_for
from cleansheet.keeper.simulated.engine import PhysicsEngine
from cleansheet.physics import joints
from cleansheet.physics.body import MARKERS, ROOT, to_clip
from cleansheet.physics.simulation import Simulation

_OVERDRIVE = 0.6  # rad by which a target may pass its hinge's range, so that a push keeps its full torque
_MIDDLE, _SPAN = 0.5 * (joints.UPPER + joints.LOWER), 0.5 * (joints.UPPER - joints.LOWER) + _OVERDRIVE
_LIMIT = 200.0  # of any number in an observation
_FOLLOW_UP = 1.5  # s after the ball was due at which a shot that has not gone in counts as saved
_LOST = 0.3  # m that the markers may stray from the reference's, as a root mean square
_SAME_POSE, _SAME_PLACE = 0.2, 0.1  # rad and m of error at which each half of the reward falls to 1/e

_Step = tuple[float, bool, bool, dict[str, Any]]  # reward, terminated, truncated, info


class JointsEnv(gymnasium.Env[Values, Values]):
    """A step is 15 ms, and an action is a servo target from -1 to 1 for each of `joints.NAMES`.

    The observation is `qpos`, `qvel` and a cue. For the `task` save, the cue is the ball's position and
    velocity, an episode is a random shot of the drill with a flight of `time` seconds, and its last reward
    is 1 for a save. To imitate, the cue is the reference's next `qpos` and the share of it that is done; an
    episode starts at a random frame of a random save and is terminated if he strays, or truncated at the
    end of the save. Every step earns up to 1. `baseline()` is what our own controllers would do.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": round(1.0 / TICK)}  # noqa: RUF012

    def __init__(
        self,
        *,
        task: str = "save",
        time: float = 1.4,
        keeper: Keeper | None = None,
        render_mode: str | None = None,
    ) -> None:
        self.render_mode = checked_mode(render_mode)
        if task not in ("save", "imitate"):
            raise InputError(f"There is no task {task!r}. Use save or imitate.")
        self.keeper = (keeper or Keeper()).replace(engine="physics")
        self._task, self._time = task, require_number("The time", time, low=0.3, high=2.0)
        model = athlete_for(self.keeper.repertoire, self.keeper.build).body.model
        size = model.nq + model.nv + (6 if task == "save" else model.nq + 1)
        self.observation_space = gymnasium.spaces.Box(-_LIMIT, _LIMIT, (size,), np.float32)
        self.action_space = gymnasium.spaces.Box(-1.0, 1.0, (len(joints.NAMES),), np.float32)
        self._episode: _Saving | _Imitating | None = None
        self._ended = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Values, dict[str, Any]]:
        super().reset(seed=seed)
        if self._task == "save":
            seed = int(self.np_random.integers(1 << 31))
            self._episode = _Saving(self.keeper, suite("grid", 1, seed=seed, time=self._time)[0].shot, seed)
        else:
            self._episode = _Imitating(self.keeper, self.np_random)
        self._ended = False
        return self._observe(), {}

    def step(self, action: Values) -> tuple[Values, float, bool, bool, dict[str, Any]]:
        episode = self._running()
        if np.shape(action) != (len(joints.NAMES),) or not np.isfinite(action).all():
            raise InputError(f"An action is {len(joints.NAMES)} numbers from -1 to 1, one for each hinge.")
        reward, terminated, truncated, info = episode.step(_MIDDLE + _SPAN * np.clip(action, -1.0, 1.0))
        observation, self._ended = self._observe(), terminated or truncated
        return observation, reward, terminated, truncated, info

    def render(self) -> Any:
        """With the `render_mode` rgb_array, the latest step as (360, 640, 3) bytes."""
        if self.render_mode is None:
            return None
        if (episode := self._episode) is None:
            raise gymnasium.error.ResetNeeded("There is nothing to draw yet. Call reset().")
        clip = self.keeper.cast.rig.from_standard(to_clip(episode.sim.body, episode.sim.qpos[None], fps=1.0))
        return pixels(clip, self.keeper.character, episode.cue[:3] if self._task == "save" else None, Goal())

    def baseline(self) -> Values:
        """The action that our controllers would take now. Ask at every step, or at none."""
        return np.asarray(np.clip((self._running().advice() - _MIDDLE) / _SPAN, -1.0, 1.0), np.float32)

    def _running(self) -> "_Saving | _Imitating":
        if self._episode is None or self._ended:
            raise gymnasium.error.ResetNeeded("No episode is under way. Call reset().")
        return self._episode

    def _observe(self) -> Values:
        episode = self._running()
        values = np.concatenate([episode.sim.qpos, episode.sim.qvel, episode.cue])
        return np.asarray(np.clip(values, -_LIMIT, _LIMIT), np.float32)


class _Saving:
    def __init__(self, keeper: Keeper, shot: Shot, seed: int) -> None:
        self._match = Match(keeper, seed=seed)
        self._match.shoot(shot, run_up=0.0)
        assert isinstance(self._match.engine, PhysicsEngine)
        self._engine, self.sim = self._match.engine, self._match.engine.sim
        self.cue = np.array([*shot.position, *shot.velocity])
        self._advice: Floats | None = None
        self._end = _FOLLOW_UP - 1.3 * shot.position[2] / shot.velocity[2]

    def advice(self) -> Floats:
        if self._advice is None:
            self._advice = np.atleast_2d(self._engine.decide()).mean(axis=0)
        return self._advice

    def step(self, targets: Floats) -> _Step:
        self._engine.override, self._advice = targets, None
        frame = self._match.step(TICK)
        self.cue = np.concatenate([frame.ball, (frame.ball - self.cue[:3]) / TICK])
        outcome = self._match.outcome
        if outcome is None and frame.time > self._end:
            outcome = "caught" if frame.held else "wide" if self._match.contact_time is None else "parried"
        return float(outcome in SAVES), outcome is not None, False, {"outcome": outcome}


class _Imitating:
    """The reference is one of the keeper's moves, played on a twin that is a tick ahead."""

    def __init__(self, keeper: Keeper, rng: np.random.Generator) -> None:
        athlete = athlete_for(keeper.repertoire, keeper.build)
        moves = [move for move in athlete.moves.moves if move.share == 0.0]
        move = moves[rng.integers(len(moves))]
        targets = move.targets()
        self._ticks = (
            targets[: len(targets) // STEPS * STEPS].reshape(-1, STEPS, targets.shape[1]).mean(axis=1)
        )
        self._name, self._tick = move.first.name, int(rng.integers(len(self._ticks) - 1))
        self.sim, self._twin = (Simulation(athlete.body, athlete.set_qpos) for _ in range(2))
        for sim, ticks in ((self.sim, self._tick), (self._twin, self._tick + 1)):
            sim.step(np.repeat(self._ticks[:ticks], STEPS, axis=0))

    @property
    def cue(self) -> Floats:
        return np.append(self._twin.qpos, self._tick / len(self._ticks))

    def advice(self) -> Floats:
        return np.asarray(self._ticks[self._tick])

    def step(self, targets: Floats) -> _Step:
        self.sim.step(targets, steps=STEPS)
        pose = np.square(self.sim.qpos[ROOT:] - self._twin.qpos[ROOT:]).mean()
        place = np.square(self.sim.readings - self._twin.readings)[: len(MARKERS)].sum(axis=1).mean()
        reward = 0.5 * (np.exp(-pose / _SAME_POSE**2) + np.exp(-place / _SAME_PLACE**2))
        self._tick += 1
        finished, lost = self._tick == len(self._ticks), bool(place > _LOST**2)
        if not finished:
            self._twin.step(self._ticks[self._tick], steps=STEPS)
        return float(reward), lost, finished and not lost, {"reference": self._name, "lost": lost}
