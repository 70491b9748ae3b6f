"""iRobot's Root and Create 3, which take the same packets."""

from functools import partial

from robodrive.links.base import Advertisement, GattProfile
from robodrive.makes.irobot.protocol import COMPANY, IDENTIFIER_SERVICE
from robodrive.makes.ready_made import ready_made

_GATT = GattProfile(with_response=True, bytes_per_s=2000, identifying_service=IDENTIFIER_SERVICE)


def _may_be(model: bytes, advertisement: Advertisement) -> bool:
    """Owners can change the name. A robot that this computer holds may show only its services."""
    if advertised := advertisement.manufacturer_data.get(COMPANY):
        return advertised.startswith(model)
    return IDENTIFIER_SERVICE in advertisement.services


ROOT = ready_made(
    name="root",
    title="Root",
    driver=f"{__name__}.driver:RootDriver",
    emulator=f"{__name__}.emulator:Root",
    sweep_mm=150,
    tag_height_mm=45,
    gatt=_GATT,
    recognises=partial(_may_be, b"RT"),
)
CREATE3 = ready_made(
    name="create3",
    title="Create 3",
    driver=f"{__name__}.driver:Create3Driver",
    emulator=f"{__name__}.emulator:Create3",
    sweep_mm=340,
    reverses=False,  # It probably can, but it has no cliff sensor at the back.
    tag_mm=150,
    tag_height_mm=93,
    gatt=_GATT,
    recognises=partial(_may_be, b"Ci3"),
)
MAKES = (ROOT, CREATE3)
