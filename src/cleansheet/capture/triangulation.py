"""3D keypoints from several cameras' views of them."""

from itertools import combinations

import numpy as np

from cleansheet.errors import InputError
from cleansheet.formats.capture.measurements import Points
from cleansheet.formats.capture.openpose import Camera, Views
from cleansheet.formats.capture.series import LEAST_CONFIDENCE
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats

_ASTRAY = 0.012  # rad by which a ray may miss its point: 5 cm at 4 m
_UNDISTORT_STEPS = 10


def triangulate(views: Views, *, fps: float) -> Points:
    """Each keypoint from the views that agree on it, weighted by confidence. NaN where no two agree."""
    if len(views.cameras) < 2 or len(views.cameras) != len(views.keypoints):
        raise InputError("Triangulation needs two or more cameras, and keypoints from each.")
    flat = views.keypoints.reshape(len(views.cameras), -1, 3)
    back = quaternions.inverse(quaternions.from_rotvec([camera.rotation for camera in views.cameras]))
    origins = -quaternions.rotate(back, [camera.translation for camera in views.cameras])[:, None]
    rays = np.array([_rays(camera, seen[:, :2]) for camera, seen in zip(views.cameras, flat, strict=True)])
    usable = (flat[..., 2] >= LEAST_CONFIDENCE) & np.isfinite(rays).all(axis=2)
    rays = quaternions.rotate(back[:, None], np.nan_to_num(rays))
    weights = np.where(usable, flat[..., 2], 0.0)

    # Every pair of cameras proposes a point, and the one that suits most views wins.
    least, agreed = np.full(flat.shape[1], np.inf), np.zeros_like(usable)
    for pair in map(list, combinations(range(len(flat)), 2)):
        toward = _nearest(origins[pair], rays[pair], weights[pair]) - origins
        misses = np.arctan2(np.linalg.norm(np.cross(rays, toward), axis=2), (rays * toward).sum(axis=2))
        cost = (weights * np.minimum(misses, _ASTRAY) ** 2).sum(axis=0)
        better = (cost < least) & (usable & (misses < _ASTRAY))[pair].all(axis=0)
        least[better], agreed[:, better] = cost[better], (usable & (misses < _ASTRAY))[:, better]
    for camera, saw, fits in zip(views.cameras, usable & (usable.sum(axis=0) > 1), agreed, strict=True):
        if fits.sum() <= 0.3 * saw.sum():
            raise InputError(
                f"Camera {camera.name} agrees with another on {fits.sum()} of {saw.sum()} keypoints. Check "
                "its calibration, that it films the subject in step with the others, or leave it out."
            )
    positions = np.where(agreed.any(axis=0)[:, None], _nearest(origins, rays, weights * agreed), np.nan)
    return Points(views.names, positions.reshape(-1, len(views.names), 3), fps=fps)


def _rays(camera: Camera, pixels: Floats) -> Floats:
    """Unit directions in the camera's axes, with the lens's distortion undone by fixed-point iteration."""
    k1, k2, p1, p2, k3, k4, k5, k6 = (*camera.distortions, *[0.0] * 8)[:8]
    u, v, _ = np.linalg.solve(camera.matrix, np.vstack((pixels.T, np.ones(len(pixels)))))
    x, y = u, v
    with np.errstate(all="ignore"):  # Far outside the picture the model diverges, and that ray is dropped.
        for _ in range(_UNDISTORT_STEPS):
            r = x * x + y * y
            swell = (1.0 + r * (k1 + r * (k2 + r * k3))) / (1.0 + r * (k4 + r * (k5 + r * k6)))
            x, y = (
                (u - 2.0 * p1 * x * y - p2 * (r + 2.0 * x * x)) / swell,
                (v - 2.0 * p2 * x * y - p1 * (r + 2.0 * y * y)) / swell,
            )
        rays = np.column_stack((x, y, np.ones(len(x))))
        return np.asarray(rays / np.linalg.norm(rays, axis=1, keepdims=True))


def _nearest(origins: Floats, rays: Floats, weights: Floats) -> Floats:
    """The points (n, 3) with the least weighted squared distance to the `rays` (cameras, n, 3)."""
    across = weights[..., None, None] * (np.eye(3) - rays[..., None] * rays[..., None, :])
    pull = (across @ origins[..., None]).sum(axis=0)
    return np.asarray(np.linalg.solve(across.sum(axis=0) + 1e-12 * np.eye(3), pull)[..., 0])
