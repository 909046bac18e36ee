"""The page of `cleansheet follow`: click the ground, and he runs there."""

import math

import numpy as np
import viser

from cleansheet.app import bridge
from cleansheet.app.actor import Actor
from cleansheet.app.inbox import Inbox
from cleansheet.app.recorder import Recorder
from cleansheet.app.server import note
from cleansheet.app.stage import add_lights
from cleansheet.app.tracking_camera import TrackingCamera
from cleansheet.motion.character import Character
from cleansheet.synthesis.database import usual_speed
from cleansheet.synthesis.matching import Matcher

RATE = 30.0  # Hz at which the page is drawn

_EYE, _LOOK_AT = (0.0, 4.0, 8.5), (0.0, 0.6, 0.0)  # m
_ROAMING = 1.2  # m that he may go from the middle of the view before it follows him
_FURTHEST = 25.0  # m from him to a goal: a click near the horizon is much further
_ARRIVED = 0.1  # m from his goal
_MARGIN = 1.5  # s of standing that a take starts and ends with
_MARK = (46, 184, 114)


class FollowPage:
    """Call `step` `RATE` times a second. `character` is on the skeleton of the matcher's database."""

    def __init__(
        self, server: viser.ViserServer, matcher: Matcher, character: Character, *, speed: float | None = None
    ) -> None:
        self.matcher, self.goal = matcher, matcher.position
        self._inbox = Inbox()
        database = matcher.database
        slow, brisk, fast = (round(usual_speed(database, share=share), 1) for share in (0.02, 0.8, 0.98))
        speed = brisk if speed is None else speed
        add_lights(server)
        self._camera = TrackingCamera(server, eye=_EYE, target=_LOOK_AT, fov=45.0, slack=_ROAMING)
        self._actor = Actor(server, "/runner", character)
        self._mark = server.scene.add_box("/goal", color=_MARK, dimensions=(0.3, 0.04, 0.3), visible=False)
        server.gui.add_html(note("Click the ground, and he runs there."))
        self._speed = server.gui.add_slider(
            "Speed (m/s)",
            min=min(slow, speed),
            max=max(fast, speed, slow + 0.1),
            step=0.1,
            initial_value=speed,
        )
        self._follows = server.gui.add_checkbox("Camera follows", True)
        self._recorder = Recorder(
            server.gui, self._inbox, self._actor.character, name="follow", fps=RATE, margin=_MARGIN
        )
        server.scene.on_click()(self._click)
        with bridge.busy(server, "Warming up"):  # A short errand compiles all that a click needs.
            self.step(1.0 / RATE)
            twin = Matcher(database)
            for _ in range(round(3.0 * RATE)):
                twin.step_to(1.0 / RATE, np.add(matcher.position, (0.5, 1.0)), speed=speed)

    def step(self, dt: float) -> None:
        for action in self._inbox.take():
            action()
        pose = self.matcher.step_to(dt, self.goal, speed=self._speed.value)
        self._actor.pose(pose)
        self._camera.track(*self.matcher.position, dt, aim=self._follows.value)
        if math.dist(self.matcher.position, self.goal) > _ARRIVED:
            self._recorder.keep()
        self._recorder.add(pose)

    def _click(self, event: viser.SceneClickEvent) -> None:
        origin, direction = np.array(event.ray_origin), np.array(event.ray_direction)
        if origin[1] * direction[1] < 0.0:  # Otherwise it was the sky.
            way = (origin - direction * origin[1] / direction[1])[::2] - self.matcher.position
            x, z = self.matcher.position + way * _FURTHEST / max(float(np.linalg.norm(way)), _FURTHEST)
            self.goal = float(x), float(z)
            self._mark.position, self._mark.visible = (x, 0.0, z), True
