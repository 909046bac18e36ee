"""The page of `cleansheet puppet`: a figure, the pointer and keys that play it, and its timeline."""

from collections import deque
from collections.abc import Callable
from importlib import resources
from typing import Any

import numpy as np
import viser

from cleansheet.app import bridge
from cleansheet.app.actor import Actor
from cleansheet.app.server import note
from cleansheet.app.stage import add_lights
from cleansheet.app.tracking_camera import TrackingCamera
from cleansheet.control.puppets.looks import props
from cleansheet.control.puppets.session import Session
from cleansheet.formats import encode
from cleansheet.motion.character import Character

RATE = 50.0  # Hz at which the page is drawn

_DISTANCE = 7.0  # from the camera, in heights of the figure's centre of mass, and a metre more
_CONTROLS = (
    "Hold the button and move inside the square. Enter sets a checkpoint and Backspace goes back to it."
)


class PuppetPage:
    """Call `tick` `RATE` times a second."""

    def __init__(self, server: viser.ViserServer, session: Session, character: Character) -> None:
        self._server, self.session, self._character = server, session, character
        self._inbox: deque[Callable[[], object]] = deque()
        figure, body = session.puppet.figure, session.puppet.body
        add_lights(server)
        self._actor = Actor(server, "/puppet", character)
        for prop in props(figure):
            for mesh in prop.meshes:
                server.scene.add_mesh_simple(
                    f"/{prop.name}", mesh.vertices, mesh.faces, color=(170, 175, 185)
                )
        self._right, height = np.array(body.right), float(body.centre[1])
        middle = np.array([0.0, 1.3 * height, 0.0])
        back = (1.0 + _DISTANCE * height) * (np.cross(self._right, (0, 1, 0)) + np.array([0, 0.1, 0]))
        self._camera = TrackingCamera(server, eye=middle + back, target=middle, fov=35.0)

        gui = server.gui
        gui.main_panel.dock_right()
        gui.add_html(note(f"{figure.help}\n{_CONTROLS}"))
        self._speed = gui.add_slider("Speed", min=0.0, max=1.0, step=0.05, initial_value=session.speed)
        self._speed.on_update(lambda _: setattr(session, "speed", self._speed.value))
        self._button("Set checkpoint", session.mark)
        self._button("Back to checkpoint", session.back)
        self._button("Rewind 1 s", session.rewind)
        self._button("Start again", session.restart)
        self._bring_back = self._button("Bring back the last take", session.bring_back)
        gui.add_button("Save the take (GLB)").on_click(
            lambda event: self._inbox.append(lambda: self._download(event.client))
        )
        for name in figure.demos:
            self._button(f"Show: {name}", session.show, name)
        bridge.listen(server, self._receive)
        script = resources.files("cleansheet.app").joinpath("puppet.js").read_text("utf-8")
        bridge.run(server, "puppet", script)

    def tick(self, seconds: float) -> None:
        session = self.session
        while self._inbox:
            self._inbox.popleft()()
        if not self._server.get_clients():
            return
        session.advance(seconds)
        puppet = session.puppet
        self._actor.pose(session.pose())
        caption = f"{puppet.time:.1f} s   {puppet.pose_name}   {session.notice}"
        if key := session.way_back:
            caption += f"\nThe pointer is off. {key.capitalize()} switches it on."
        bridge.call(self._server, "puppet", caption, *session.pointer)
        self._bring_back.disabled = not session.can_bring_back
        x, _, z = self._right * (puppet.body.centre @ self._right)
        self._camera.track(x, z, seconds)

    def _button(self, label: str, action: Callable[..., object], *arguments: str) -> viser.GuiButtonHandle:
        button = self._server.gui.add_button(label)
        button.on_click(lambda _: self._inbox.append(lambda: action(*arguments)))
        return button

    def _receive(self, message: Any, _tab: int) -> None:
        session = self.session
        match message:
            case {"pointer": [int() | float() as x, int() | float() as y]} if abs(x) <= 1 and abs(y) <= 1:
                self._inbox.append(lambda: session.point((x, y)))
            case {"pointer": None}:
                self._inbox.append(lambda: session.point(None))
            case {"key": "enter"}:
                self._inbox.append(session.mark)
            case {"key": "backspace"}:
                self._inbox.append(session.back)
            case {"key": str(key)}:
                self._inbox.append(lambda: session.press(key))

    def _download(self, client: viser.ClientHandle | None) -> None:
        puppet = self.session.puppet if self.session.puppet.time else self.session.last_played
        data = encode(puppet.take(), ".glb", character=self._character, props=props(puppet.figure))
        if client is not None:
            client.send_file_download(f"{puppet.figure.name}.glb", data, save_immediately=True)
