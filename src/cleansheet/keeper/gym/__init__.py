"""Gymnasium environments. Importing this package registers them."""

try:
    import gymnasium
except ImportError as error:
    raise ImportError("The environments need Gymnasium. Install it: pip install 'cleansheet[gym]'") from error

from cleansheet.keeper.gym.joints import JointsEnv
from cleansheet.keeper.gym.shooter import ShooterEnv

__all__ = ["JointsEnv", "ShooterEnv"]

gymnasium.register("cleansheet/Joints-v0", "cleansheet.keeper.gym:JointsEnv")
gymnasium.register("cleansheet/Shooter-v0", "cleansheet.keeper.gym:ShooterEnv")
