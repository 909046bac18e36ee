"""The agent takes the shots."""

import math
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from cleansheet.errors import InputError, require_number
from cleansheet.football.attempt import Attempt, unopposed
from cleansheet.football.goal import Goal
from cleansheet.football.shot import Shot
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.evaluation import drawing
from cleansheet.keeper.evaluation.playing import AttemptMatch
from cleansheet.keeper.gym.rendering import RENDER_MODES, checked_mode, pixels
from cleansheet.keeper.keeper import Keeper
from cleansheet.keeper.match import Match
from cleansheet.keeper.replay import Replay, record
from cleansheet.motion.clip import Clip

Values = NDArray[np.float32]

# What -1 and +1 mean in each part of an action.
ACTIONS = {
    "aim": (-1.0, 1.0),  # goal widths from the middle: the point of the line that the ball sets off toward
    "lift": (0.0, math.radians(35.0)),  # above the level
    "speed": (8.0, 35.0),  # m/s
    "curl": (-63.0, 63.0),  # rad/s, to the kicker's left
    "topspin": (-45.0, 45.0),  # rad/s
}
_SCATTER_SPEED = 25.0  # m/s at which `scatter` is stated


class ShooterEnv(gymnasium.Env[Values, Values]):
    """An episode is one kick, and its reward is 1 for a goal and otherwise 0.

    The observation is the ball's x, y and z and the keeper's x and z, over `drawing.FURTHEST` metres. The
    action is `ACTIONS`. The ball is on the spot for the `suite` penalties, or where an open-play shot
    would be. A kick at 25 m/s strays by `scatter` radians each way, and a harder one by more.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        *,
        keeper: Keeper | None = None,
        suite: str = "penalties",
        goal: Goal | None = None,
        scatter: float = 0.03,
        render_mode: str | None = None,
    ) -> None:
        self.render_mode = checked_mode(render_mode)
        if suite not in ("penalties", "open-play"):
            raise InputError(f"There is no suite {suite!r} to shoot in. Use penalties or open-play.")
        self.keeper, self.goal, self._suite = keeper or Keeper(level="pro"), goal or Goal(), suite
        self._scatter = require_number("The scatter", scatter, low=0.0, high=1.0)
        self.observation_space = gymnasium.spaces.Box(-1.0, 1.0, (5,), np.float32)
        self.action_space = gymnasium.spaces.Box(-1.0, 1.0, (len(ACTIONS),), np.float32)
        self._ball: Vec | None = None
        self._last: tuple[Attempt, int] | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Values, dict[str, Any]]:
        super().reset(seed=seed)
        open_play = self._suite == "open-play"
        self._ball = (
            drawing.open_play(self.np_random, self.goal).shot.position
            if open_play
            else self.goal.penalty_ball
        )
        return self._observe(self._ball), {}

    def step(self, action: Values) -> tuple[Values, float, bool, bool, dict[str, Any]]:
        if self._ball is None:
            raise gymnasium.error.ResetNeeded("An episode is one kick. Call reset() before the next.")
        ball, attempt = self._ball, Attempt(self._kick(self._ball, action))
        self._ball, self._last = None, (attempt, int(self.np_random.integers(1 << 31)))
        match = AttemptMatch(self.keeper, attempt, goal=self.goal, seed=self._last[1])
        match.decide(attempt.shot)
        info = {"outcome": match.outcome, "on_target": unopposed(attempt, self.goal).on_target}
        return self._observe(ball), float(match.outcome == "goal"), True, False, info

    def replay(self) -> Replay:
        """The last kick, for `write_replay`."""
        if self._last is None:
            raise InputError("There is no kick to replay yet. Call step() first.")
        attempt, seed = self._last
        return record(AttemptMatch(self.keeper, attempt, goal=self.goal, seed=seed), attempt.shot)

    def render(self) -> Any:
        """With the `render_mode` rgb_array, (360, 640, 3) bytes.

        Before the kick he waits for it. After it, the ball is at his first touch or by the goal line.
        """
        if self.render_mode is None:
            return None
        if self._ball is not None:
            match = Match(self.keeper, goal=self.goal)
            match.place_ball(self._ball)
            pose = match.step(0.0).pose
            clip = Clip(pose.skeleton, pose.translations[None], pose.rotations[None], fps=1.0)
            return pixels(clip, self.keeper.character, self._ball, self.goal)
        replay = self.replay()
        touch = replay.contact_time
        frame = int(np.abs(replay.ball[:, 2]).argmin()) if touch is None else int(touch * replay.clip.fps)
        return pixels(replay.clip[frame : frame + 1], replay.character, replay.ball[frame], self.goal)

    def _observe(self, ball: Vec) -> Values:
        x, _, z = self.keeper.start(self.goal, ball).state.mind.intent.place
        return np.array((*ball, x, z), np.float32) / np.float32(drawing.FURTHEST)

    def _kick(self, ball: Vec, action: Values) -> Shot:
        if np.shape(action) != (len(ACTIONS),) or not np.isfinite(action).all():
            raise InputError(f"An action is {len(ACTIONS)} numbers from -1 to 1: {', '.join(ACTIONS)}.")
        aim, lift, speed, curl, topspin = (
            float(np.interp(value, (-1.0, 1.0), ends))
            for value, ends in zip(action, ACTIONS.values(), strict=True)
        )
        stray = self.np_random.normal(0.0, self._scatter * speed / _SCATTER_SPEED, 2)
        heading, lift = math.atan2(aim * self.goal.width - ball[0], ball[2]) + stray[0], lift + stray[1]
        across, along, level = math.sin(heading), -math.cos(heading), speed * math.cos(lift)
        velocity = level * across, speed * math.sin(lift), level * along
        return Shot(ball, velocity, (topspin * along, curl, -topspin * across))
