"""From a capture to a clip: optical markers, keypoints and inertial sensors, through one skeleton fitter."""

from cleansheet.capture.inertial import solve_sensors
from cleansheet.capture.marker_sets import read_marker_set
from cleansheet.capture.points import solve_points
from cleansheet.capture.reading import read_capture
from cleansheet.capture.solution import Solution
from cleansheet.formats.capture.measurements import Points, Readings

__all__ = [
    "Points",
    "Readings",
    "Solution",
    "read_capture",
    "read_marker_set",
    "solve_points",
    "solve_sensors",
]
