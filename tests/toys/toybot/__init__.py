"""A make that exists only to show what a new one needs. A test drops it into `robodrive/makes`."""

from robodrive.makes.toybot.protocol import NOTIFY, SERVICE, WRITE

from robodrive.links.base import GattProfile
from robodrive.makes.ready_made import ready_made

TOYBOT = ready_made(
    name="toybot",
    title="Toybot",
    driver=f"{__name__}.driver:ToybotDriver",
    emulator=f"{__name__}.emulator:Toybot",
    sweep_mm=90,
    gatt=GattProfile(False, 1000, service=SERVICE, write=WRITE, notify=NOTIFY),
    recognises=lambda advertisement: SERVICE in advertisement.services,
)
MAKES = (TOYBOT,)
