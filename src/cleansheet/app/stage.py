"""What every scene may have: light, a plain floor to stand on, and lines."""

import numpy as np
import viser
from numpy.typing import NDArray

from cleansheet.geometry.arrays import Floats

_BACKDROP = (26, 27, 30)


def add_lights(server: viser.ViserServer, *, shadows: bool = True) -> None:
    """A sun from the front left, and a soft sky."""
    scene = server.scene
    scene.configure_default_lights(enabled=False)
    scene.configure_environment_map(None)
    scene.add_light_hemisphere(
        "/lights/sky",
        sky_color=(225, 235, 255),
        ground_color=(120, 135, 105),
        intensity=1.7,
        position=(0, 1, 0),
    )
    scene.add_light_directional(
        "/lights/sun", color=(255, 244, 225), intensity=2.8, cast_shadow=shadows, position=(-19.0, 30.0, 24.0)
    )


def add_floor(server: viser.ViserServer, *, size: float = 60.0, fog: bool = True) -> viser.BoxHandle:
    """A floor `size` metres square at y = 0, ruled in metres."""
    floor = server.scene.add_box(
        "/floor", color=(74, 82, 92), dimensions=(size, 0.02, size), position=(0, -0.012, 0)
    )
    server.scene.add_grid(
        "/floor/grid",
        width=size,
        height=size,
        plane="xz",
        cell_size=1.0,
        cell_color=(110, 118, 128),
        section_size=5.0,
        section_color=(150, 158, 168),
        position=(0.0, 0.014, 0.0),
    )
    if fog:
        server.scene.configure_fog(0.3 * size, size, color=_BACKDROP)
    return floor


def polyline(points: Floats) -> NDArray[np.float32]:
    """A path (n, 3) as viser's line segments."""
    return np.stack([points[:-1], points[1:]], axis=1).astype(np.float32)
