"""Starting a keeper."""

import math

from cleansheet.football.goal import frame_ends
from cleansheet.geometry import vec
from cleansheet.geometry.jit import kernel, uncounted_kernel
from cleansheet.geometry.records import assign, clear
from cleansheet.geometry.vec import Vec
from cleansheet.runtime import area, contact, output, perception, random, tactics
from cleansheet.runtime.asset import PHYSICS, Asset, Header
from cleansheet.runtime.players import NO_ONE
from cleansheet.runtime.settings import Settings
from cleansheet.runtime.state import State
from cleansheet.runtime.warp import engine
from cleansheet.synthesis.facing import Place


@uncounted_kernel
def start(header: Header, state: State, settings: Settings, seed: int) -> None:
    """Make `state` a new one, with no keeper in it until he is `set_for` a ball."""
    clear(state)
    assign(state.settings, settings)
    state.asset, state.settings.size = header.checksum, header.model.size
    state.settings.sprint = header.ability.sprint * settings.athleticism
    state.settings.area = settings.area or area.usual_depth(settings.penalty_spot)
    for index, (foot, top) in enumerate(frame_ends((settings.width, settings.height))):
        vec.put(state.settings.frame[index], 0, foot)
        vec.put(state.settings.frame[index], 1, top)
    random.seed(state.dice, seed)
    state.mind.sent_at, state.mind.players.attacker = -math.inf, NO_ONE
    perception.forget(state.belief)


@uncounted_kernel
def station(state: State, ball: Vec) -> Place:
    return tactics.station(state.mind, ball, state.settings, 0.0)


@kernel
def set_for(asset: Asset, state: State, ball: Vec) -> None:
    """Before his first tick, stand him where he would be for a still `ball`. Orders already given hold.

    The physics engine must have put him at that `station` itself.
    """
    place = station(state, ball)
    if asset.header.engine != PHYSICS:
        engine.start(asset, state, place, ball)
    perception.start(state.belief, ball)
    tactics.start(state.mind, place)
    contact.start(state.contact, asset.header.model, state.pose, ball)
    vec.store(state.host.ball, ball)
    output.remember(state)
