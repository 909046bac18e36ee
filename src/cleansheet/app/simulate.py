"""The page of `cleansheet simulate`: a clip plays with mass, and a drag shoves him."""

from dataclasses import replace
from functools import cached_property, partial
from typing import Any, get_args

import numpy as np
import viser

from cleansheet.app import bridge
from cleansheet.app.actor import Actor
from cleansheet.app.inbox import Inbox
from cleansheet.app.recorder import Recorder
from cleansheet.app.server import note
from cleansheet.app.stage import add_lights
from cleansheet.app.tracking_camera import TrackingCamera
from cleansheet.control.reactions import Reactor
from cleansheet.errors import InputError
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.build import Build
from cleansheet.keeper.prepare.keyed_poses import get_up
from cleansheet.motion import humanoid as h
from cleansheet.motion.character import Character
from cleansheet.motion.clip import Clip
from cleansheet.motion.mirror import mirror_standard
from cleansheet.physics.tracking.gains import Balance
from cleansheet.physics.tracking.physique import Physique
from cleansheet.physics.tracking.take import Setup, Take
from cleansheet.physics.tracking.unaided import Plans
from cleansheet.synthesis.standard import pose_rotations

RATE = 30.0  # Hz at which the page is drawn
REACTIONS = "hit reactions"

_EYE, _LOOK_AT = np.array([3.0, 1.7, 3.2]), np.array([0.0, 0.85, 0.0])  # m from the built-in keeper's feet
_GRIPS = {h.HEAD: 0.17, h.CHEST: 0.26, h.HIPS: 0.26} | dict.fromkeys((*h.HAND, *h.SHIN, *h.FOOT), 0.14)  # m
_SHOVE, _HARDEST = 1.5, 4.0  # m/s that the whole body gains for each metre of drag, and at most
_RECOVERY = 0.7  # s for which a take goes on after a shove, even if the clip has ended
_COLLAPSE = 3.0  # s likewise, after he goes limp
_MARGIN = 8.0  # s that are recorded either side of a shove: time to fall and get up
_ARROW = (46, 184, 114)


def built_in_get_ups(physique: Physique) -> list[Clip]:
    """The keeper's ways up from his left and his right side."""
    clip = get_up(Build.of(h.standard_skeleton(physique.rig.height)))[0]
    return [clip, mirror_standard(clip)]


class SimulatePage:
    """Call `step` `RATE` times a second. The clip starts again when it ends.

    If he is `reacting`, a `Reactor` plays it instead of `setup`, and he never stops.
    """

    def __init__(
        self,
        server: viser.ViserServer,
        clip: Clip,
        physique: Physique,
        setup: Setup,
        *,
        character: Character | None = None,
        reacting: bool = False,
    ) -> None:
        self._server, self._clip, self._physique, self._setup = server, clip, physique, setup
        self._inbox, self._reacting = Inbox(), reacting
        self._plans: Plans = {}
        self._time = self._end = 0.0
        self.shoves: list[tuple[int, Floats]] = []
        """The joint and the impulse of each so far."""
        add_lights(server)
        self._camera = TrackingCamera(
            server, eye=physique.size * _EYE, target=physique.size * _LOOK_AT, fov=40.0
        )
        self._actor = Actor(server, "/body", character or clip.skeleton)
        self._grips = {joint: self._add_grip(joint, radius) for joint, radius in _GRIPS.items()}
        bridge.call(server, "unseen", "/grips")
        self._line = server.scene.add_line_segments("/shove", np.zeros((1, 2, 3)), _ARROW, visible=False)
        self._add_controls(server.gui)
        with bridge.busy(server, "Warming up"):
            self._restart()
            self.step(1.0 / RATE)

    def step(self, dt: float) -> None:
        for action in self._inbox.take():
            self._fault.content = ""
            action()
        try:
            self.body, said = self._advance(dt)
        except InputError as error:
            self._fault.content = note(str(error))
            self._restart()
            return
        self._status.content = note(said)
        pose = self._physique.rig.pose(self.body[h.HIPS, 4:], pose_rotations(self.body))
        self._actor.pose(pose)
        self._recorder.add(pose)
        for joint, grip in self._grips.items():
            grip.position = self.body[joint, 4:]
        self._camera.track(self.body[h.HIPS, 4], self.body[h.HIPS, 6], dt)

    @cached_property
    def _reactor(self) -> Reactor:
        reactor = Reactor([self._clip], get_ups=built_in_get_ups(self._physique), physique=self._physique)
        reactor.push("chest", (0.0, 0.0, 1.0))  # A tap compiles what a shove needs.
        for _ in range(4):
            reactor.step(0.2)
        return reactor

    def _advance(self, dt: float) -> tuple[Floats, str]:
        if self._reacting:
            self._reactor.step(dt)
            return self._reactor.body, f"He is {self._reactor.state}."
        if self._time >= self._end:
            self._restart()
        self._time += dt
        body, outside = self._take.advance(self._time)
        body[:, 5] -= self._take.floor
        force, torque = np.linalg.norm(outside.reshape(2, 3), axis=1)
        return body, f"Outside force: {force:.0f} N and {torque:.0f} N·m"

    def _add_controls(self, gui: viser.GuiApi) -> None:
        inbox, gains = self._inbox, self._setup.gains
        gui.add_html(note("Drag from his body and let go to shove him."))
        self._balance: Any = gui.add_dropdown(
            "Balance",
            (*get_args(Balance), REACTIONS),
            initial_value=REACTIONS if self._reacting else self._setup.balance,
            hint="With none he is slow while the optimiser works.",
        )
        self._balance.on_update(inbox.on_value(self._choose))
        for name, low, high in (("strength", 0.0, 3.0), ("damping", 0.1, 2.0)):
            value = getattr(gains, name)
            slider = gui.add_slider(
                name.title(), min=low, max=max(high, value), step=0.05, initial_value=value
            )
            slider.on_update(inbox.on_value(partial(self._tune, name)))
        self._limp = gui.add_button("Go limp", disabled=self._reacting)
        self._limp.on_click(inbox.on_click(self._go_limp))
        gui.add_button("Start again").on_click(inbox.on_click(self._restart))
        self._recorder = Recorder(
            gui, inbox, self._actor.character, name="simulate", fps=RATE, margin=_MARGIN
        )
        self._status, self._fault = gui.add_html(""), gui.add_html("")

    def _add_grip(self, joint: int, radius: float) -> viser.IcosphereHandle:
        """An unseen ball to take hold of."""
        grip = self._server.scene.add_icosphere(
            f"/grips/{joint}", radius * self._physique.size, subdivisions=1, opacity=0.0, cast_shadow=False
        )

        async def dragged(event: Any) -> None:
            ends = np.array([event.start_position, event.end_position])
            self._inbox.post(partial(self._drag, joint, ends, let_go=event.phase == "end"))

        grip.on_drag(dragged)
        return grip

    def _drag(self, joint: int, ends: Floats, *, let_go: bool) -> None:
        self._line.points, self._line.visible = ends[None].astype(np.float32), not let_go
        if let_go:
            speed = _SHOVE * (ends[1] - ends[0])
            # A hand or a foot would be torn away by what only moves a trunk.
            mass = self._physique.mass * (1.0 if joint in (h.HIPS, h.CHEST) else 0.2)
            impulse = mass * speed * _HARDEST / max(float(np.linalg.norm(speed)), _HARDEST)
            self.shoves.append((joint, impulse))
            self._recorder.keep()
            if self._reacting:
                gains = self._setup.gains
                self._reactor.push(h.ROLES[joint], impulse, strength=gains.strength, damping=gains.damping)
            else:
                self._take.tracker.push(joint, impulse)
                self._end = max(self._end, self._time + _RECOVERY * (self._setup.balance != "none"))

    def _choose(self, choice: Any) -> None:
        self._reacting = self._limp.disabled = choice == REACTIONS
        if not self._reacting:
            gains = replace(self._setup.gains, space="parent") if choice == "none" else self._setup.gains
            self._setup = replace(self._setup, balance=choice, gains=gains)
        with bridge.busy(self._server, "Warming up"):
            self._restart()

    def _tune(self, name: str, value: Any) -> None:
        self._setup, self._plans = replace(self._setup, gains=replace(self._setup.gains, **{name: value})), {}
        if not self._reacting:
            self._restart()

    def _go_limp(self, _: object) -> None:
        self._take.go_limp()
        self._end = self._time + _COLLAPSE
        self._recorder.keep()

    def _restart(self, _: object = None) -> None:
        self._recorder.cut()
        if self._reacting:
            try:
                self._reactor.restart()
                return
            except InputError as error:  # Such as a clip of one pose.
                self._fault.content, self._balance.value = note(str(error)), self._setup.balance
                self._reacting = self._limp.disabled = False
        self._take = Take(self._clip, self._physique, self._setup, plans=self._plans)
        self._time, self._end = 0.0, self._clip.duration
