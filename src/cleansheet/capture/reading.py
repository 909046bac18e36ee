"""Reading a capture of whichever kind."""

from pathlib import Path

from cleansheet.capture.triangulation import triangulate
from cleansheet.errors import InputError
from cleansheet.files import PathLike, read_bytes
from cleansheet.formats.capture.c3d import read_c3d
from cleansheet.formats.capture.measurements import Points, Readings
from cleansheet.formats.capture.openpose import read_views
from cleansheet.formats.capture.series import read_csv, read_trc

_READERS = {".c3d": read_c3d, ".trc": read_trc, ".csv": read_csv, ".tsv": read_csv, ".txt": read_csv}


def read_capture(
    path: PathLike, *, fps: float | None = None, cameras: PathLike | None = None
) -> Points | Readings:
    """A C3D, TRC or CSV file, or a folder of OpenPose's or Pose2Sim's JSON triangulated
    through the file `cameras`.

    `fps` overrides the file's rate, and is needed where it has none.
    """
    file = Path(path)
    if file.is_dir():
        views = read_views(file, cameras)
        if fps is None:
            raise InputError(f"{file}: OpenPose's files do not say their frame rate. Give it with --fps.")
        return triangulate(views, fps=fps)
    if (reader := _READERS.get(file.suffix.lower())) is None:
        read_bytes(file)  # A wrong path is the likelier fault.
        raise InputError(
            f"{file} is not a capture. Give a .c3d, .trc or .csv file, or a folder that has a folder of "
            "OpenPose's JSON for each camera."
        )
    if cameras is not None:
        raise InputError(f"{file} needs no cameras. Leave out --cameras.")
    return reader(file, fps=fps)
