"""Readers of raw measurements: markers, keypoints, cameras and inertial sensors."""
