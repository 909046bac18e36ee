"""Pictures of motion and of results."""

from typing import TYPE_CHECKING

from cleansheet import lazy

if TYPE_CHECKING:
    from cleansheet.render.output import write_picture
    from cleansheet.render.sheet import contact_sheet

__all__ = ["contact_sheet", "write_picture"]

lazy.export(__name__, {"output": ("write_picture",), "sheet": ("contact_sheet",)})
