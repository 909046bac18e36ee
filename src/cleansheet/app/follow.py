"""The page of `cleansheet follow`: click the ground, and he runs there."""

import numpy as np
import viser

from cleansheet.app.actor import Actor
from cleansheet.app.server import as_text
from cleansheet.app.stage import add_floor, add_lights
from cleansheet.motion.character import Character
from cleansheet.synthesis.database import usual_speed
from cleansheet.synthesis.matching import Matcher

RATE = 30.0  # Hz at which the page is drawn

_FLOOR = 60.0  # m square
_EYE, _LOOK_AT = np.array([0.0, 4.0, 8.5]), np.array([0.0, 0.6, 0.0])  # m from the middle of the view
_ROAMING = 3.0  # m that he may go from the middle of the view before it follows him
_MARK = (46, 184, 114)


class FollowPage:
    """Call `step` `RATE` times a second. `character` is on the skeleton of the matcher's database."""

    def __init__(
        self, server: viser.ViserServer, matcher: Matcher, character: Character, *, speed: float | None = None
    ) -> None:
        self.matcher, self.goal = matcher, matcher.position
        self._server, self._middle = server, np.zeros(3)
        database = matcher.database
        slow, brisk, fast = (round(usual_speed(database, share=share), 1) for share in (0.02, 0.8, 0.98))
        speed = brisk if speed is None else speed
        add_lights(server)
        add_floor(server, size=_FLOOR)
        self._actor = Actor(server, "/runner", character)
        self._mark = server.scene.add_box("/goal", color=_MARK, dimensions=(0.3, 0.04, 0.3), visible=False)
        server.initial_camera.position, server.initial_camera.look_at = _EYE, _LOOK_AT
        server.initial_camera.fov = np.radians(45.0)
        server.gui.add_html(as_text("Click the ground, and he runs there."))
        self._speed = server.gui.add_slider(
            "Speed (m/s)",
            min=min(slow, speed),
            max=max(fast, speed, slow + 0.1),
            step=0.1,
            initial_value=speed,
        )
        self._follows = server.gui.add_checkbox("Camera follows", True)
        server.scene.on_click()(self._click)

    def step(self, dt: float) -> None:
        self._actor.pose(self.matcher.step_to(dt, self.goal, speed=self._speed.value))
        x, z = self.matcher.position
        away = (x, 0.0, z) - self._middle
        if self._follows.value and (distance := float(np.linalg.norm(away))) > _ROAMING:
            shift = away * (1.0 - _ROAMING / distance) * min(4.0 * dt, 1.0)
            self._middle += shift
            self._server.initial_camera.position = self._middle + _EYE
            self._server.initial_camera.look_at = self._middle + _LOOK_AT
            for client in self._server.get_clients().values():
                client.camera.position = client.camera.position + shift

    def _click(self, event: viser.SceneClickEvent) -> None:
        origin, direction = np.array(event.ray_origin), np.array(event.ray_direction)
        if origin[1] * direction[1] < 0.0:  # Otherwise it was the sky.
            x, _, z = np.clip(origin - direction * origin[1] / direction[1], -0.48 * _FLOOR, 0.48 * _FLOOR)
            self.goal = float(x), float(z)
            self._mark.position, self._mark.visible = (x, 0.0, z), True
