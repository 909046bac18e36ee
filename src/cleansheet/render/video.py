"""A scene as an animated GIF or an MP4 film."""

import io
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image

from cleansheet.errors import InputError
from cleansheet.geometry.arrays import Floats
from cleansheet.render.camera import Camera, still_or_following, tracking
from cleansheet.render.output_paths import require_encoder
from cleansheet.render.picture import at_rest, picture
from cleansheet.render.scene import Scene
from cleansheet.render.sheet import caption
from cleansheet.workers import cores

Progress = Callable[[float], None]
"""Called with the share of the frames that are drawn."""

GIF_SIZE, GIF_FPS = (800, 450), 25  # A GIF counts time in hundredths of a second.
MP4_SIZE, MP4_FPS = (1280, 720), 30

_LONGEST = {"GIF": 60.0, "MP4": 600.0}  # s
_MARGIN = 0.11  # of the figure's size
_STILL_CAMERA = 2.0  # A GIF stores only what changes, so its camera stands still up to this much wider.
_CLEAR = 255  # The palette entry for "as in the frame before".
_PALETTE_FRAMES = 4
_CHANNEL_BITS = np.array([0, 8, 16])


def gif(scene: Scene, *, view: str, speed: float, title: str, progress: Progress | None) -> bytes:
    film = _filmed(scene, "GIF", GIF_FPS, speed)
    subjects, size = film.subjects(with_bar=True)
    lens = {"aspect": GIF_SIZE[0] / GIF_SIZE[1], "margin": _MARGIN * size}
    cameras, still = still_or_following(subjects, view, slack=_STILL_CAMERA, **lens)
    if not still:
        cameras = tracking(subjects, view, fps=GIF_FPS, **lens)
    picks = np.linspace(0, len(cameras) - 1, _PALETTE_FRAMES).astype(int)
    sample = film.at(picks / GIF_FPS, fps=GIF_FPS)
    samples = _frames(sample, [cameras[pick] for pick in picks], GIF_SIZE, 3, title, None)
    return encode_gif(_frames(film, cameras, GIF_SIZE, 3, title, progress), samples, GIF_FPS)


def encode_gif(frames: Iterable[Image.Image], samples: Iterable[Image.Image], fps: int) -> bytes:
    """A loop of RGB `frames`, with one palette from a few `samples` of them.

    With no dither it stays small and free of flicker.
    """
    images, buffer = _changes(frames, _palette(samples)), io.BytesIO()
    next(images).save(
        buffer,
        "GIF",
        save_all=True,
        append_images=images,
        duration=1000 // fps,
        loop=0,
        disposal=1,
        transparency=_CLEAR,
        optimize=False,
    )
    return buffer.getvalue()


def mp4(scene: Scene, *, view: str, speed: float, title: str, progress: Progress | None) -> bytes:
    """H.264 in the pixel format that every player takes."""
    require_encoder()
    import imageio_ffmpeg

    film = _filmed(scene, "MP4", MP4_FPS, speed)
    subjects, size = film.subjects(with_bar=True)
    cameras = tracking(subjects, view, fps=MP4_FPS, aspect=MP4_SIZE[0] / MP4_SIZE[1], margin=_MARGIN * size)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "film.mp4"
        options = ["-crf", "20", "-preset", "fast", "-movflags", "+faststart"]
        writer = imageio_ffmpeg.write_frames(
            str(path), MP4_SIZE, fps=MP4_FPS, quality=None, output_params=options
        )
        try:
            writer.send(None)
            for frame in _frames(film, cameras, MP4_SIZE, 2, title, progress):
                writer.send(frame.tobytes())
            writer.close()
            return path.read_bytes()
        except OSError as error:
            raise InputError(
                "ffmpeg could not write the film. Check the free space, or write a .gif."
            ) from error
        finally:
            writer.close()


def _filmed(scene: Scene, kind: str, fps: float, speed: float) -> Scene:
    seconds = scene.clip.duration / speed
    if seconds > _LONGEST[kind]:
        raise InputError(
            f"This {kind} would last {seconds:.0f} s and the limit is {_LONGEST[kind]:.0f} s. "
            "Use part of the clip, or write an .html replay."
        )
    return scene.at(np.arange(round(seconds * fps) + 1) * speed / fps, fps=fps)


def _frames(
    film: Scene,
    cameras: list[Camera],
    size: tuple[int, int],
    samples: int,
    title: str,
    progress: Progress | None,
) -> Iterator[Image.Image]:
    ground = at_rest(film.ground())

    def draw(frame: int) -> Image.Image:
        return picture(
            [*film.placed(frame), *ground], cameras[frame], size, samples=samples, backdrop=film.backdrop
        )

    # The kernels release the interpreter's lock. Small batches keep few frames in memory.
    workers = min(cores(), 8)
    with ThreadPoolExecutor(workers) as pool:
        for first in range(0, len(cameras), 2 * workers):
            batch = range(first, min(first + 2 * workers, len(cameras)))
            for image in pool.map(draw, batch):
                caption(image, title)
                yield image
            if progress is not None:
                progress(batch.stop / len(cameras))


def _changes(frames: Iterable[Image.Image], colours: Floats) -> Iterator[Image.Image]:
    """Each frame in the nearest of `colours`, and clear wherever it is the same as the one before."""
    # Pillow's own mapping to a palette drops the low bits of each colour, which bands smooth shading.
    lookup = np.full(1 << 24, _CLEAR, np.uint8)
    shown = np.array(_CLEAR)
    for frame in frames:
        codes = np.asarray(frame) @ (1 << _CHANNEL_BITS)
        new = np.unique(codes[lookup[codes] == _CLEAR])
        rgb = new[:, None] >> _CHANNEL_BITS & 255
        lookup[new] = (np.square(colours).sum(axis=1) - 2.0 * rgb @ colours.T).argmin(axis=1)
        indices = lookup[codes]
        image = Image.fromarray(np.where(indices == shown, np.uint8(_CLEAR), indices))
        image.putpalette(colours.astype(np.uint8).tobytes().ljust(768, b"\0"))
        yield image
        shown = indices


def _palette(frames: Iterable[Image.Image]) -> Floats:
    """(colours, 3). Each counts by the root of its area, so that a face has its share beside the grass."""
    codes, areas = np.unique(
        np.concatenate([np.asarray(f.convert("RGBX")).view(np.uint32) for f in frames]), return_counts=True
    )
    pixels = np.repeat(codes, np.sqrt(areas).astype(np.int64)).view(np.uint8).reshape(1, -1, 4)[..., :3]
    reduced = Image.fromarray(pixels).quantize(_CLEAR, kmeans=2000)
    return np.array(reduced.getpalette(), np.float64).reshape(-1, 3)[:_CLEAR]
