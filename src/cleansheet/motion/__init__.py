"""Skeletons, poses, clips and characters, and what can be measured on them."""

from cleansheet.motion.character import Character, Material, Mesh
from cleansheet.motion.clip import Clip, Pose
from cleansheet.motion.skeleton import Skeleton

__all__ = ["Character", "Clip", "Material", "Mesh", "Pose", "Skeleton"]
