"""Seeing the mat, the robots and the cards. Most of it needs the `camera` extra.

Children are in these pictures, so nothing here writes one anywhere.
"""

from __future__ import annotations

import importlib

from robodrive.errors import InputError
from robodrive.text import Message


def require_extra() -> None:
    """Call it before importing a module that uses OpenCV. Raises InputError."""
    try:
        for library in ("cv2", "pillow_heif"):
            importlib.import_module(library)
    except ImportError:
        raise InputError("no-camera-extra", Message("sight.no-extra")) from None
