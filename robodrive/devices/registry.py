"""Finds the makes in `robodrive.devices.makes`, so that a new one needs no other edit."""

from __future__ import annotations

import importlib
import pkgutil
from functools import cache

from robodrive.devices import makes
from robodrive.devices.base import Make
from robodrive.errors import DeviceError
from robodrive.links.base import Advertisement
from robodrive.text import listed


@cache
def all_makes() -> dict[str, Make]:
    found = pkgutil.iter_modules(makes.__path__, f"{makes.__name__}.")
    modules = [importlib.import_module(module.name) for module in found]
    return {make.name: make for module in modules for make in module.MAKES}


def advertised_makes(advertisement: Advertisement | None) -> list[Make]:
    """Those that it may be. Our own firmware is never among them: it is known by its hello."""
    makes = all_makes().values()
    return [make for make in makes if advertisement and make.recognises(advertisement)]


def require_make(name: str, address: str, advertisement: Advertisement | None) -> None:
    """Before connecting, so that no robot is sent another make's bytes."""
    makes = advertised_makes(advertisement)
    if makes and all(make.name != name for make in makes):
        raise wrong_make(address, [make.name for make in makes], name)


def wrong_make(address: str, found: list[str], expected: str) -> DeviceError:
    makes = all_makes()
    titles = listed((makes[name].title for name in found), "or")
    settings = listed((f'make = "{name}"' for name in found), "or")
    return DeviceError(
        "wrong-make",
        f"{address} is a {titles}, not a {makes[expected].title}. "
        f"In the fleet file, write {settings}, or leave the make out.",
    )
