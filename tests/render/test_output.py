import io
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageSequence

from cleansheet.errors import InputError, InputWarning
from cleansheet.football.goal import Goal
from cleansheet.geometry import quaternions
from cleansheet.motion import humanoid as h
from cleansheet.motion.character import Character, Material, Mesh
from cleansheet.motion.clip import Clip
from cleansheet.motion.props import ANCHOR
from cleansheet.motion.skeleton import Skeleton
from cleansheet.render import video
from cleansheet.render.output import write_picture
from cleansheet.render.sheet import TILE, contact_sheet

MARKUP = '</script><img src=x onerror="document.title=1"><!-- /*SCRIPT*/ & é'


@pytest.fixture(autouse=True)
def small_films(monkeypatch):
    monkeypatch.setattr(video, "GIF_SIZE", (240, 136))
    monkeypatch.setattr(video, "MP4_SIZE", (256, 144))


def _sidestep(frames=7, fps=30.0):
    root = np.linspace((-0.6, 1.04, 0.5), (0.6, 1.04, 0.5), frames)
    return Clip.from_root(h.standard_skeleton(), root, quaternions.identity(frames, 52), fps=fps)


def _flag(texture=None):
    """A square that is red above and blue below, and a clip that stands it on the ground."""
    if texture is None:
        pixels = np.repeat(np.array([[[255, 0, 0]], [[0, 0, 255]]], np.uint8), 16, axis=0)
        Image.fromarray(pixels).save(buffer := io.BytesIO(), "PNG")
        texture = buffer.getvalue()
    corners = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], float)
    material = Material(color=(1, 1, 1, 1), textures={"color": texture})
    bound = np.zeros((4, 1), int), np.ones((4, 1))
    mesh = Mesh(corners, [(0, 1, 2), (0, 2, 3)], *bound, material=material, uvs=1 - corners[:, :2])
    return Character(ANCHOR, (mesh,)), Clip.from_root(ANCHOR, 0.0, [ANCHOR.rotations], fps=30)


def _where(image, colour):
    """The rows and columns of the pixels that are plainly red, blue or the jersey's amber."""
    r, g, b = np.asarray(image.convert("RGB"), float).transpose(2, 0, 1)
    masks = {
        "red": r > 2 * (g + b) + 50,
        "blue": b > 2 * (r + g) + 50,
        "amber": (r > 200) & (g > 130) & (b < 70),
    }
    return np.argwhere(masks[colour])


def _shows_the_flag(image):
    red, blue = _where(image, "red"), _where(image, "blue")
    return min(len(red), len(blue)) > 1000 and red[:, 0].mean() < blue[:, 0].mean()


def test_a_sheet_has_a_tile_for_each_time_and_dresses_a_standard_skeleton(tmp_path):
    write_picture(_sidestep(), tmp_path / "save.PNG", times=[0.0, 0.2], goal=Goal(), title=MARKUP)
    with Image.open(tmp_path / "save.PNG") as sheet:
        assert sheet.width // TILE[0] == 2 and sheet.height // TILE[1] == 1
        columns = _where(sheet, "amber")[:, 1]
    first, second = columns[columns < TILE[0]], columns[columns > TILE[0]] - TILE[0]
    assert len(first) > 300 and second.mean() > first.mean() + 50


def test_any_other_skeleton_is_a_mannequin():
    worm = Skeleton(["A", "B", "C"], [-1, 0, 1], [(0, 0.2, 0), (0, 0.5, 0), (0, 0.5, 0)])
    sheet = contact_sheet(Clip(worm, [worm.offsets], [worm.rotations], fps=30))
    middle = np.asarray(sheet, int)[:, sheet.width // 2]
    assert (middle[:, 0] > middle[:, 1]).mean() > 0.5  # Neither grass nor sky is redder than it is green.


def test_textures_are_drawn_the_right_way_up_and_a_broken_one_is_left_out():
    character, clip = _flag()
    assert _shows_the_flag(contact_sheet(clip, character=character))
    with pytest.warns(InputWarning, match="texture"):
        assert not _shows_the_flag(contact_sheet(clip, character=_flag(b"not a picture")[0]))


def test_the_ball_turns_as_it_is_told(tmp_path):
    clip, pictures = _sidestep(1), []
    for turn in (None, quaternions.from_rotvec([(0.0, 0.6, 0.0)])):
        write_picture(clip, tmp_path / "ball.png", ball=[(0.0, 1.0, 0.8)], ball_rotations=turn)
        pictures.append((tmp_path / "ball.png").read_bytes())
    assert pictures[0] != pictures[1]


def test_a_gif_loops_at_the_speed_asked_for_and_leaves_no_trail(tmp_path):
    shares = []
    write_picture(_sidestep(), tmp_path / "save.gif", goal=Goal(), speed=0.5, progress=shares.append)
    with Image.open(tmp_path / "save.gif") as film:
        assert film.info["loop"] == 0
        frames = [(_where(frame, "amber"), frame.info["duration"]) for frame in ImageSequence.Iterator(film)]
    assert sum(duration for _, duration in frames) == 440
    assert (np.diff([pixels[:, 1].mean() for pixels, _ in frames]) > 0).all()
    assert len(frames[-1][0]) == pytest.approx(len(frames[0][0]), rel=0.3)
    assert shares == sorted(shares) and shares[-1] == 1.0


def test_an_mp4_decodes_to_the_frames_drawn(tmp_path):
    ffmpeg = pytest.importorskip("imageio_ffmpeg")
    write_picture(_sidestep(), tmp_path / "save.mp4")
    facts, *frames = ffmpeg.read_frames(str(tmp_path / "save.mp4"))
    assert (facts["codec"], facts["fps"], len(frames)) == ("h264", 30, 7)
    assert len(_where(Image.frombytes("RGB", facts["size"], frames[3]), "amber")) > 50


def test_an_mp4_without_the_extra_gives_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    with pytest.raises(InputError, match=r'pip install "\.\[video\]"'):
        write_picture(_sidestep(), tmp_path / "save.mp4")


@pytest.mark.parametrize("suffix", [".png", ".gif", ".html"])
def test_one_frame_of_one_joint_is_enough(tmp_path, suffix):
    write_picture(_flag()[1], tmp_path / f"dot{suffix}")
    assert (tmp_path / f"dot{suffix}").stat().st_size > 500


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("save.jpg", {}, r"\.png, \.gif, \.mp4, \.html"),
        ("nowhere/save.gif", {}, "no folder"),
        ("save.gif", {"ball": np.zeros((2, 3))}, "ball must have shape"),
        ("save.gif", {"ball": np.zeros((7, 3)), "ball_rotations": np.zeros((7, 4))}, "all zeros"),
        ("save.gif", {"speed": 0}, "speed"),
        ("save.html", {"view": "behind"}, "no view"),
        ("save.html", {"character": _flag()[0]}, "Retarget"),
        ("save.png", {"times": [float("nan")]}, "finite"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(tmp_path, name, options, message):
    with pytest.raises(InputError, match=message):
        write_picture(_sidestep(), tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_a_long_gif_is_refused_before_it_is_drawn(tmp_path):
    with pytest.raises(InputError, match="limit is 60 s"):
        write_picture(_sidestep(fps=0.05), tmp_path / "save.gif")


def _open(page, path):
    page.set_viewport_size({"width": 480, "height": 400})
    page.goto(path.as_uri())
    page.wait_for_selector("#clock:not(:empty)")


def _canvas(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return Image.open(io.BytesIO(page.screenshot(clip={"x": 0, "y": 70, "width": 480, "height": 230})))


def test_a_replay_plays_scrubs_and_orbits_offline_and_shows_names_as_text(page, tmp_path):
    clip = replace(_sidestep(), name=MARKUP)
    write_picture(clip, tmp_path / "save.html", ball=np.tile((0.0, 0.11, 1.0), (7, 1)), goal=Goal())
    _open(page, tmp_path / "save.html")
    assert page.text_content("h1") == page.title() == MARKUP and not page.query_selector("img")
    page.select_option("#speed", "0.1")
    page.wait_for_function("() => document.querySelector('#scrub').value > 0")

    page.fill("#scrub", "0")
    before = _where(_canvas(page), "amber")
    page.fill("#scrub", "0.2")
    end = _canvas(page)
    assert page.text_content("#play") == "Play" and page.text_content("#clock") == "0.20 / 0.20 s"
    assert len(before) > 200 and _where(end, "amber")[:, 1].mean() > before[:, 1].mean() + 50

    page.mouse.move(100, 200)
    page.mouse.down()
    page.mouse.move(300, 200)
    page.mouse.up()
    assert _canvas(page).tobytes() != end.tobytes()
    page.keyboard.press("ArrowLeft")
    _canvas(page)
    assert page.text_content("#clock") == "0.17 / 0.20 s"
    assert page.requested_urls == [(tmp_path / "save.html").as_uri()] and not page.console_errors


def test_a_replay_shows_textures(page, tmp_path):
    character, clip = _flag()
    write_picture(clip, tmp_path / "flag.html", character=character)
    _open(page, tmp_path / "flag.html")
    assert _shows_the_flag(_canvas(page))
    assert len(page.requested_urls) == 1 and not page.console_errors
