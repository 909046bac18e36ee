"""What the physics engine prepares once for a keeper, and shares among his matches."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from cleansheet.control.course import JOG
from cleansheet.errors import InputError
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.build import Build
from cleansheet.keeper.cast import SAME_BONE
from cleansheet.keeper.prepare.packing import Packed, packed_body
from cleansheet.keeper.repertoire import Policy, Repertoire, built_in_repertoire
from cleansheet.keeper.simulated.balance_controllers import skills
from cleansheet.keeper.simulated.floor_poses import ROUTINES
from cleansheet.keeper.simulated.moves import Moves
from cleansheet.keeper.simulated.practice import Practice
from cleansheet.keeper.simulated.spreading import SPREADING
from cleansheet.keeper.simulated.swings import SWINGS
from cleansheet.motion import humanoid as h
from cleansheet.physics.body import Body, build_body
from cleansheet.physics.kinematics import place_body
from cleansheet.physics.simulation import Simulation
from cleansheet.runtime.asset import Ability, Technique
from cleansheet.runtime.techniques import BARRIER, MIRRORED, SPREAD

# The first two are a fit to slow, high shots.
_SLOW_FEET = 0.55  # s more than the warp keeper that he needs to step across and get set
_WORTH_A_STEP = 0.25  # m
_WORTH_A_RUN = 7.0  # m
# For a keeper of the standard size.
_BLOCK_ACROSS = (0.45, 1.1)  # m to the side at which a leg meets a ball
_BLOCK_HEIGHT = 0.5  # m
_PICK_UP_DEPTH = 0.38  # m in front of him


@dataclass(frozen=True, eq=False)
class Athlete:
    """A simulated body and the saves that were baked for it. Make one with `athlete_for`."""

    body: Body
    build: Build
    moves: Moves
    set_qpos: Floats
    set_targets: Floats
    """The servo targets that hold the set position."""
    set_weight: float
    """The z of his centre of mass in it."""
    policies: Mapping[str, Policy]
    """A repertoire that has none for the ground borrows the built-in body's."""

    @cached_property
    def asset(self) -> Packed:
        """What the runtime needs, to sense, decide and touch for him."""
        size = self.body.size
        ability = Ability.new(
            slowness=_SLOW_FEET,
            least_step=_WORTH_A_STEP,
            block_across=size * np.array(_BLOCK_ACROSS),
            block_height=size * _BLOCK_HEIGHT,
            fetch_range=_WORTH_A_RUN,
            pick_up_depth=size * _PICK_UP_DEPTH,
            sprint=JOG * math.sqrt(size),
        )
        spreads = (kind + side for kind in (SPREAD, BARRIER) for side in (0, MIRRORED))
        techniques = dict.fromkeys(spreads, Technique.new(moment=SPREADING * math.sqrt(size)))
        techniques |= {kind: practice.record() for kind, practice in self.practice.items()}
        return packed_body(self.build, ability, techniques, self.moves.tracks)

    @cached_property
    def practice(self) -> Mapping[int, Practice]:
        legs = skills(self.body, self.set_qpos)[0].legs
        return {kind: Practice.of(legs, kind) for kind in SWINGS}

    def pose(self, qpos: Floats, out: Floats | None = None) -> Floats:
        """As `motion.body`."""
        pose, skeleton = np.empty((h.BODY, 7)) if out is None else out, self.build.skeleton
        place_body(pose, qpos, skeleton.offsets, skeleton.tips[h.TOE[0], 2])
        return pose


@lru_cache(maxsize=4)
def athlete_for(repertoire: Repertoire, build: Build) -> Athlete:
    if np.abs(repertoire.skeleton.offsets[: h.BODY] - build.skeleton.offsets).max() > SAME_BONE:
        raise InputError(
            "The physics engine needs saves that were baked for this character's body. Make them with "
            "`cleansheet bake --character FILE -o keeper.npz`, and add `--repertoire keeper.npz`."
        )
    saves = tuple(save for save in repertoire.saves if save.controls)
    if not saves:
        raise InputError("This repertoire has no controls to simulate. Make one with `cleansheet bake`.")
    body = build_body(
        repertoire.skeleton, mass=repertoire.mass, shape=repertoire.shape, strength=repertoire.strength
    )
    controls = saves[0].controls
    weight = float(Simulation(body, controls["start"]).centre[2])
    borrowed = {name: policy for name, policy in built_in_repertoire().policies.items() if name in ROUTINES}
    policies = {**borrowed, **repertoire.policies}
    moves = Moves.of(saves, policies, body, build.arm)
    return Athlete(body, build, moves, controls["start"], controls["targets"][0], weight, policies)
