"""Draws a game."""

from collections.abc import Collection, Sequence

import numpy as np
import viser

from cleansheet.app.actor import Actor
from cleansheet.app.game.ground import Ground, model
from cleansheet.app.game.hud import Hud
from cleansheet.app.game.net import Net
from cleansheet.app.game.outfield.kits import ATTACK, DEFENCE, Linear, dressed
from cleansheet.app.game.outfield.moves import outfield_cast
from cleansheet.app.game.overlays import Overlays
from cleansheet.app.game.session import Game
from cleansheet.app.stage import polyline
from cleansheet.football.ball_mesh import ball_meshes
from cleansheet.football.goal import Goal
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.frame import Frame
from cleansheet.keeper.keeper import Keeper
from cleansheet.keeper.referee import Event
from cleansheet.keeper.replay import FPS

_RIVAL = (190, 130, 255)
_TRAIL, _TRAIL_SPEED = 7, 7.0  # frames behind the ball, and m/s below which it leaves none
_GRIP = 0.9  # How far an outfield player's fingers are closed.
_ROUNDING = 1e-6  # s
_JUMP = 0.2  # s: what is passed over in a longer step of time makes no sound


class Team:
    """As many outfield players in one kit as are asked for."""

    def __init__(self, server: viser.ViserServer, name: str, kit: tuple[Linear, Linear]) -> None:
        self._server, self._name, self._kit = server, name, kit
        self._actors: list[Actor] = []

    def show(self, bodies: Sequence[Floats]) -> None:
        for number in range(len(self._actors), len(bodies)):
            self._actors.append(Actor(self._server, f"/{self._name}{number}", dressed(*self._kit)))
        for number, actor in enumerate(self._actors):
            actor.visible = number < len(bodies)
            if actor.visible:
                actor.pose(outfield_cast().pose(bodies[number], _GRIP))


class View:
    def __init__(self, server: viser.ViserServer, goal: Goal, hud: Hud) -> None:
        self._server, self._goal, self._hud = server, goal, hud
        self._ground, self._net = Ground(server, goal), Net(server, goal)
        scene = server.scene
        self._ball = scene.add_glb("/ball", model(ball_meshes()), receive_shadow=False, visible=False)
        self._rival_ball = scene.add_icosphere(
            "/rival_ball", 0.105, _RIVAL, opacity=0.6, cast_shadow=False, visible=False
        )
        self._trail = scene.add_line_segments(
            "/trail", np.zeros((1, 2, 3)), (255, 244, 200), thickness=0.022, visible=False
        )
        self._attack, self._defence = Team(server, "attacker", ATTACK), Team(server, "defender", DEFENCE)
        self._heard = 0.0
        self._keeper: Keeper | None = None
        self._actor: Actor | None = None
        self._rival: Actor | None = None
        self._overlays: Overlays | None = None

    def draw(self, game: Game, overlays: Collection[str] = ()) -> None:
        """Send one whole frame."""
        with self._server.atomic():
            self._draw(game, overlays)
        self._server.flush()  # Left to itself, viser waits between sends, and so skips frames.

    def _draw(self, game: Game, overlays: Collection[str]) -> None:
        if game.keeper is not self._keeper:
            self._dress(game.keeper)
        assert self._actor and self._overlays
        moment, take = game.moment, game.take
        frame, shown = moment.frame, take if game.in_play or game.playhead else None
        self._actor.pose(frame.pose)
        self._ball.visible, self._ball.position = True, frame.ball
        self._ball.wxyz = frame.ball_rotation[[3, 0, 1, 2]]
        self._attack.show(moment.attackers)
        self._defence.show(moment.defenders)
        self._draw_rival(game, moment.rival)
        self._draw_trail(game, frame)
        events = shown.events if shown else []
        self._sound(events, frame.time)
        self._net.show(events, frame.time)
        self._ground.cheer(next((frame.time - event.time for event in events if event.kind == "goal"), None))
        legend = self._overlays.show(moment, overlays, dive=take.dive if take else None)
        if moment.rival and game.rival:
            legend = [(f"{game.rival.engine} engine", _RIVAL), *legend]
        self._hud.set("legend", legend)
        self._hud.set("controller", frame.activity if "Controller" in overlays else "")
        self._hud.show(game)

    def _sound(self, events: Sequence[Event], time: float) -> None:
        """Those since the last frame, in play or in a replay."""
        since, self._heard = self._heard - _ROUNDING, time
        if heard := [event for event in events if since <= event.time < time - _ROUNDING < since + _JUMP]:
            self._hud.set("sounds", [(event.kind, event.speed) for event in heard], again=True)

    def _dress(self, keeper: Keeper) -> None:
        if self._keeper is None or keeper.cast is not self._keeper.cast:
            for actor in filter(None, (self._actor, self._rival)):
                actor.remove()
            self._actor, self._rival = Actor(self._server, "/keeper", keeper.character), None
        if self._overlays:
            self._overlays.remove()
        self._keeper, self._overlays = keeper, Overlays(self._server, keeper, self._goal)

    def _draw_rival(self, game: Game, frame: Frame | None) -> None:
        if frame:
            self._rival = self._rival or Actor(self._server, "/rival", game.keeper.character, ghost=_RIVAL)
            self._rival.pose(frame.pose)
            self._rival_ball.position = frame.ball
        if self._rival:
            self._rival.visible = frame is not None
        self._rival_ball.visible = frame is not None

    def _draw_trail(self, game: Game, frame: Frame) -> None:
        fast = False
        if game.take and (game.in_play or game.playhead) and not frame.held:
            now = int((frame.time - game.take.start) * FPS + _ROUNDING)
            recent = game.take.moments[max(now - _TRAIL, 0) : now + 1]
            path = np.array([*(moment.frame.ball for moment in recent), frame.ball])
            fast = len(path) > 2 and float(np.linalg.norm(path[-2] - path[-3])) * FPS > _TRAIL_SPEED
            if fast:
                self._trail.points = polyline(path)
        self._trail.visible = fast
