"""The whole keeper: sense, decide, move, touch.

`step` is for a game with its own ball, and `match.step` the same loop with ours. The physics engine runs
both in Python, with MuJoCo in the place of `warp.engine` (see `keeper.simulated.engine`).
"""

from cleansheet.geometry.jit import kernel, uncounted_kernel
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.runtime import contact, game_ball, handling, output, perception, saving, tactics
from cleansheet.runtime.asset import Asset, Header
from cleansheet.runtime.game_ball import Input
from cleansheet.runtime.state import State, now
from cleansheet.runtime.warp import engine


@kernel
def step(asset: Asset, state: State, given: Input) -> None:
    """Play on to the game's time, and fill in `state.output` and `state.events`."""
    game_ball.take(asset.header, state, given)
    while game_ball.behind(state):
        if game_ball.show(state):  # The game has got to the end of his last tick.
            tick(asset, state)
        if game_ball.sweep(asset.header, state) and engine.close_hands(asset, state):
            contact.hold(state.contact, asset.header.model, state.pose)
        game_ball.feel(state)
    game_ball.give(state, given)


@kernel
def tick(asset: Asset, state: State) -> None:
    """From `state.scene` to his next pose."""
    if think(asset.header, state):
        engine.offer(asset, state)
        saving.weigh(state.mind, state.report, asset.header, now(state))
        tactics.keep_the_laws(state.mind, state.scene, state.report, state.settings, now(state))
    tactics.steer_clear(state.mind, state.report, state.settings)
    engine.move(asset, state)
    moved(asset.header, state)
    handling.follow(asset.header, state)


@uncounted_kernel
def think(header: Header, state: State) -> bool:
    """Sense the scene into a belief, and decide on an intent. Returns whether that calls for a save."""
    output.remember(state)
    time, eye = now(state), body.position(state.pose, h.HEAD)
    perception.sense(state.belief, state.scene, state.settings, state.dice, time, eye)
    state.mind.holding = state.contact.held
    return tactics.decide(state.mind, state.belief, state.scene, state.report, header, state.settings, time)


@uncounted_kernel
def moved(header: Header, state: State) -> None:
    """An engine has written the new pose. His colliders follow it, and so does a ball that he holds."""
    state.ticks += 1
    contact.follow(state.contact, header.model, state.pose, state.settings.tick)
