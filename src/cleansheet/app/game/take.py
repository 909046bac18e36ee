"""One shot as it was played, with all that the overlays show of it."""

from dataclasses import dataclass, field, replace

import numpy as np

from cleansheet.app.game.play import Play, Result
from cleansheet.app.game.verdict import Verdict
from cleansheet.football.ball_mesh import ball_meshes
from cleansheet.formats import encode
from cleansheet.formats.prop import Prop
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.cast import Cast
from cleansheet.keeper.frame import Frame, between
from cleansheet.keeper.referee import Event
from cleansheet.keeper.replay import FPS
from cleansheet.keeper.warp_engine import BentSave, WarpEngine


@dataclass(frozen=True, eq=False, kw_only=True)
class Moment:
    """A frame, and what the engine had in mind then."""

    frame: Frame
    rival: Frame | None
    """The other engine's frame, when two are compared."""
    attackers: tuple[Floats, ...]
    defenders: tuple[Floats, ...]
    """The outfield players' bodies."""
    hand_targets: Floats | None
    ground_forces: Floats | None
    dive: BentSave | None
    """The warped save, while he is making it."""
    dive_time: float

    @classmethod
    def after_step(cls, play: Play, rival: Play | None, dt: float) -> "Moment":
        frame, engine = play.step(dt), play.match.engine
        dive = engine.dive if isinstance(engine, WarpEngine) and engine.activity == "save" else None
        targets, forces = (getattr(engine, name, None) for name in ("hand_targets", "ground_forces"))
        return cls(
            frame=frame,
            rival=rival.step(dt) if rival else None,
            attackers=tuple(player.body for player in play.attackers),
            defenders=tuple(player.body for player in play.defenders),
            hand_targets=None if targets is None else targets.copy(),
            ground_forces=None if forces is None else forces.copy(),
            dive=dive,
            dive_time=dive.edited.time if dive else 0.0,
        )


@dataclass(eq=False)
class Take:
    """Grows by a moment every frame until the keeper is up again, and is then `finished`."""

    moments: list[Moment]
    cast: Cast
    events: list[Event] = field(default_factory=list)
    dive: BentSave | None = None
    """The last that the warp engine planned."""
    verdict: Verdict | None = None
    rival_result: Result | None = None
    finished: bool = False

    @property
    def start(self) -> float:
        """On the match's clock."""
        return self.moments[0].frame.time

    @property
    def duration(self) -> float:
        return (len(self.moments) - 1) / FPS

    def add(self, moment: Moment) -> None:
        self.moments.append(moment)
        self.events += moment.frame.events
        self.dive = moment.dive or self.dive

    def at(self, time: float) -> Moment:
        """The moment `time` seconds in, blended between frames so that slow motion is smooth."""
        index = min(int(time * FPS), len(self.moments) - 2)
        before, after, share = self.moments[index], self.moments[index + 1], time * FPS - index
        return replace(
            before,
            frame=_blend(before.frame, after.frame, share),
            rival=before.rival and after.rival and _blend(before.rival, after.rival, share),
            attackers=tuple(
                between(*pair, share) for pair in zip(before.attackers, after.attackers, strict=True)
            ),
            defenders=tuple(
                between(*pair, share) for pair in zip(before.defenders, after.defenders, strict=True)
            ),
            dive_time=before.dive_time + share / FPS,
        )

    def glb(self) -> bytes:
        """The keeper and the ball, as `cleansheet save` writes them."""
        bodies, grips, path, turns = (
            np.array([getattr(moment.frame, name) for moment in self.moments])
            for name in ("body", "grip", "ball", "ball_rotation")
        )
        clip = self.cast.rig.from_standard(self.cast.standard_clip(bodies, grips, fps=FPS, name="save"))
        ball = Prop("Ball", tuple(ball_meshes()), path, quaternions.continuous(turns))
        return encode(clip, ".glb", character=self.cast.character, props=[ball])


def _blend(before: Frame, after: Frame, share: float) -> Frame:
    return replace(
        before,
        time=before.time + share * (after.time - before.time),
        ball=before.ball + share * (after.ball - before.ball),
        ball_rotation=quaternions.slerp(before.ball_rotation, after.ball_rotation, share),
        body=between(before.body, after.body, share),
    )
