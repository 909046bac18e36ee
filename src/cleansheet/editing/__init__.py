"""Changing motion: inverse kinematics, foot locking, warping and retargeting."""
