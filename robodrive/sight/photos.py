"""Opening a photograph as a phone or a camera saves it."""

from __future__ import annotations

import io
import warnings
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import Image, ImageOps

from robodrive.errors import InputError, Where
from robodrive.files.text import read_bytes
from robodrive.limits import PICTURE_BYTES, PICTURE_PIXELS
from robodrive.sight.picture_files import too_large
from robodrive.sight.tags import Picture
from robodrive.text import Message

_KINDS = ("JPEG", "PNG", "HEIF", "WEBP", "BMP")

pillow_heif.register_heif_opener()


def load_photo(path: Path) -> Picture:
    return photo_in(read_bytes(path, PICTURE_BYTES + 1), str(path))


def photo_in(data: bytes, name: str) -> Picture:
    """The right way up. Raises InputError, and decodes nothing that is past the limits."""
    if len(data) > PICTURE_BYTES:
        raise too_large(Where(name))
    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow's, about sizes and EXIF.
            image = Image.open(io.BytesIO(data), formats=_KINDS)
            if image.width * image.height > PICTURE_PIXELS:
                raise too_large(Where(name))
            return _grey(ImageOps.exif_transpose(image))
    except Image.DecompressionBombError:
        raise too_large(Where(name)) from None
    except (OSError, ValueError, EOFError, SyntaxError, RuntimeError):
        raise InputError("not-a-picture", Message("sight.not-a-picture"), Where(name)) from None


def _grey(image: Image.Image) -> Picture:
    """Pillow's own conversion would clip 16-bit greys to white, and show what is transparent."""
    if image.mode.startswith("I"):
        return np.asarray(np.asarray(image) >> 8, np.uint8)
    if not image.has_transparency_data:
        return np.asarray(image.convert("L"))
    grey, opacity = image.convert("RGBA").convert("LA").split()
    return np.asarray(Image.composite(grey, Image.new("L", image.size, 255), opacity))
