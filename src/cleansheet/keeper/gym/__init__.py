"""Gymnasium environments. Importing this package registers them."""

from cleansheet.extras import needs

try:
    import gymnasium
except ImportError as error:
    raise ImportError(needs("A Gymnasium environment", "gym")) from error

from cleansheet.keeper.gym.joints import JointsEnv
from cleansheet.keeper.gym.shooter import ShooterEnv

__all__ = ["JointsEnv", "ShooterEnv"]

gymnasium.register("cleansheet/Joints-v0", "cleansheet.keeper.gym:JointsEnv")
gymnasium.register("cleansheet/Shooter-v0", "cleansheet.keeper.gym:ShooterEnv")
