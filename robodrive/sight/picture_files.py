"""What can be said of a picture's file with no picture library."""

from __future__ import annotations

import os
import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from robodrive.errors import NOWHERE, InputError, Where
from robodrive.files.text import read_bytes
from robodrive.limits import PICTURE_BYTES, PICTURE_PIXELS
from robodrive.text import Message

_ENDINGS = frozenset({".jpg", ".jpeg", ".png", ".heic", ".heif", ".webp", ".bmp"})
_OPENING = re.compile(rb"\xff\xd8\xff|\x89PNG|RIFF....WEBP|\0\0..ftyp(?:he|mif|msf)", re.DOTALL)


def is_picture(path: Path) -> bool:
    """By its name, or else by its first bytes. A pipe is left unread. Raises InputError."""
    if (ending := path.suffix.lower()) in _ENDINGS:
        return True
    return ending != ".txt" and os.path.isfile(path) and bool(_OPENING.match(read_bytes(path, 12)))


def too_large(where: Where = NOWHERE) -> InputError:
    limits = {"megabytes": PICTURE_BYTES // 10**6, "megapixels": PICTURE_PIXELS // 10**6}
    return InputError("too-large", Message("sight.photo-too-large", **limits), where)


def require_extra_installed() -> None:
    """As `require_extra`, but it loads nothing, so it may be called beside running robots."""
    if not _is_extra_installed():
        raise InputError("no-camera-extra", Message("sight.no-extra"))


@cache
def _is_extra_installed() -> bool:
    return all(map(find_spec, ("cv2", "pillow_heif")))
