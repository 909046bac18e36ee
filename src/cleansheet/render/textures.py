"""The stadium's pictures, painted here so that the package ships none."""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from cleansheet.geometry.arrays import Floats

CROWD_ROWS = 8
"""Different rows of people in `crowd`, one under another."""
CROWD_SEATS = 32

_DUSK = {
    0.0: (255, 196, 130),
    0.1: (244, 160, 128),
    0.2: (150, 122, 160),
    0.36: (58, 78, 140),
    1.0: (12, 22, 60),
}
"""The sky's colour at each share of the way up its picture."""
_CLOUD = (250, 186, 170)
_SHIRTS = ((170, 40, 48),) * 3 + ((205, 208, 215), (40, 70, 135), (40, 46, 62), (40, 46, 62), (200, 160, 55))
_SKINS = ((226, 178, 146), (198, 142, 104), (140, 94, 66), (92, 62, 46))
_HAIR = ((34, 26, 22), (70, 46, 28), (150, 120, 70), (20, 20, 24))
_SHADE = (24, 30, 50)  # The crowd is faded toward this, so that the keeper stands out.


def sky() -> bytes:
    """All the way round, from overhead down to the horizon."""
    height = np.linspace(1.0, 0.0, 512)
    colours = np.stack(
        [np.interp(height, list(_DUSK), row) for row in np.array(list(_DUSK.values())).T], axis=1
    )
    streaks = _noise((512, 1024), ((48, 20), (120, 56), (256, 160)), seed=3)
    cover = np.clip(2.2 * streaks - 0.1, 0.0, 1.0) * np.exp(-(((height - 0.17) / 0.14) ** 2))[:, None]
    return _encode(colours[:, None] + 0.55 * cover[..., None] * (_CLOUD - colours[:, None]), "JPEG")


def turf() -> bytes:
    """A tile of light and dark, to multiply the grass's colour."""
    grain = 0.4 * _noise((512, 512), ((6, 6), (24, 24)), seed=1) + _noise(
        (512, 512), ((96, 128), (256, 512)), seed=2
    )
    return _encode(np.array([228.0, 232.0, 222.0]) + grain[..., None] * (46.0, 34.0, 26.0), "JPEG")


def crowd() -> bytes:
    """Heads and shoulders, on nothing."""
    rng, (width, height) = np.random.default_rng(0), (32, 64)
    picture = Image.new("RGBA", (CROWD_SEATS * width, CROWD_ROWS * height), (*_SHADE, 0))
    draw = ImageDraw.Draw(picture)
    for row, seat in np.ndindex(CROWD_ROWS, CROWD_SEATS):
        if rng.random() < 0.08:
            continue
        x, y = (seat + 0.5) * width + rng.uniform(-3, 3), row * height + rng.uniform(10, 24)
        light = rng.uniform(0.3, 0.6)
        shirt, skin, hair = (
            tuple(
                int(dark + light * (own - dark)) for own, dark in zip(rng.choice(kinds), _SHADE, strict=True)
            )
            for kinds in (_SHIRTS, _SKINS, _HAIR)
        )
        if rng.random() < 0.14:
            for side in (-1, 1):
                draw.line((x + 10 * side, y + 20, x + 13 * side, y - 6), shirt, 5)
        draw.rounded_rectangle((x - 13, y + 14, x + 13, (row + 1) * height - 2), 8, shirt)
        draw.ellipse((x - 6, y - 1, x + 6, y + 11), hair)
        draw.ellipse((x - 5, y + 3, x + 5, y + 15), skin)
    file = io.BytesIO()  # With a palette it is a fifth of the size, in every replay page.
    picture.filter(ImageFilter.GaussianBlur(0.7)).quantize(256).save(file, "PNG")
    return file.getvalue()


def boards() -> bytes:
    """Two advertising boards, each eight times as long as it is high."""
    picture = Image.new("RGB", (2048, 128))
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(66)
    for left, words, paper, ink in (
        (0, "C L E A N S H E E T", (10, 44, 74), (96, 170, 205)),
        (1024, "B E A T   T H E   K E E P E R", (8, 74, 60), (120, 215, 165)),
    ):
        draw.rectangle((left, 0, left + 1020, 128), paper)
        draw.rectangle((left, 0, left + 1020, 5), ink)
        draw.text((left + 512, 68), words, ink, font, "mm", stroke_width=1)
    return _encode(np.asarray(picture, dtype=np.float64), "PNG")


def floodlight() -> bytes:
    """A bank of lamps in its glare, on nothing."""
    y, x = np.mgrid[-1:1:256j, -1:1:256j]
    places = [(across, up) for across in np.linspace(-0.24, 0.24, 5) for up in (-0.06, 0.06)]
    lamps = sum(np.exp(-((np.hypot(x - across, y - up) / 0.052) ** 4)) for across, up in places)
    glare = 0.8 * np.clip(1.0 - np.hypot(x, 1.35 * y), 0.0, 1.0) ** 2.2
    pixels = np.full((256, 256, 4), (255.0, 250.0, 232.0, 0.0))
    pixels[..., 3] = 255.0 * (lamps + glare)
    return _encode(pixels, "PNG")


def _noise(size: tuple[int, int], grids: tuple[tuple[int, int], ...], *, seed: int) -> Floats:
    """Smooth noise that tiles, mostly within ±0.5: the mean of random `grids` stretched to `size`."""
    rng, layers = np.random.default_rng(seed), []
    for rows, columns in grids:
        tiled = Image.fromarray(np.tile(rng.uniform(-1, 1, (rows, columns)).astype(np.float32), (3, 3)))
        middle = (columns, rows, 2 * columns, 2 * rows)
        layers.append(np.asarray(tiled.resize(size[::-1], Image.Resampling.BICUBIC, middle)))
    return np.asarray(np.mean(layers, axis=0), dtype=np.float64)


def _encode(pixels: Floats, kind: str) -> bytes:
    file = io.BytesIO()
    Image.fromarray(np.clip(pixels, 0, 255).astype(np.uint8)).save(file, kind, quality=92)
    return file.getvalue()
