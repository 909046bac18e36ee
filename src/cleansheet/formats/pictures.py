"""Textures as PNG or JPEG, the two kinds of picture that every renderer takes."""

import io

MAX_CONVERTED_PIXELS = 8192 * 8192

_CONVERTED = ("BMP", "TIFF", "WEBP", "TGA")


def media_type(picture: bytes) -> str | None:
    """That of a PNG or JPEG file, or None for any other."""
    if picture.startswith(b"\x89PNG\r\n\x1a\n"):
        return "image/png"
    return "image/jpeg" if picture.startswith(b"\xff\xd8\xff") else None


def portable(picture: bytes) -> bytes | None:
    """`picture` as PNG or JPEG, or None if it cannot be read."""
    if not picture or media_type(picture):
        return picture or None
    from PIL import Image  # Slow to import, and most files need no conversion.

    png = io.BytesIO()
    try:
        with Image.open(io.BytesIO(picture), formats=_CONVERTED) as image:
            if image.width * image.height > MAX_CONVERTED_PIXELS:
                return None
            image.convert("RGBA").save(png, "PNG", compress_level=1)
    except (OSError, ValueError, Image.DecompressionBombError):
        return None
    return png.getvalue()
