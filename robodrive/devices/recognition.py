"""Which make is at the far end of a link."""

from __future__ import annotations

from robodrive.devices.base import Setup
from robodrive.devices.connection import identify
from robodrive.errors import DeviceError
from robodrive.links.base import Link
from robodrive.makes import Make, advertised_makes, all_makes
from robodrive.text import Message, quoted


async def advertised_make(link: Link) -> Make | None:
    """Makes that advertise alike share a protocol, so each may safely be tried in turn."""
    makes = advertised_makes(await link.find())
    for make in makes[:-1]:
        driver = make.driver(link, Setup())
        try:
            await driver.connect()
            return make
        except DeviceError as error:
            if error.problem.code != "wrong-make":
                raise
        finally:
            await driver.close()
    return makes[-1] if makes else None


async def make_behind(link: Link) -> Make:
    """From what it advertises, or else by asking. Raises DeviceError."""
    if make := await advertised_make(link):
        return make
    name = (await identify(link)).make
    if name not in all_makes():
        message = Message("devices.new-make", address=link.address, name=quoted(name))
        raise DeviceError("wrong-make", message)
    return all_makes()[name]
