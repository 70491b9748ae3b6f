"""BirdBrain's Finch 2."""

import re

from robodrive.links.base import Advertisement, GattProfile
from robodrive.makes.finch.protocol import OPCODES, SERVICE
from robodrive.makes.ready_made import ready_made


def _recognises(advertisement: Advertisement) -> bool:
    """Its service comes only in its scan response, which may not have been heard."""
    named = re.fullmatch("FN[0-9A-F]{5}", advertisement.name or "", re.IGNORECASE)
    says_more = advertisement.services or advertisement.manufacturer_data
    return named is not None and (SERVICE in advertisement.services or not says_more)


def _is_birdbrains(advertisement: Advertisement) -> bool:
    """A Finch, a Hummingbird or a bare micro:bit with BirdBrain's firmware."""
    name = (advertisement.name or "").strip()
    return re.fullmatch("(FN|BB|MB)[0-9A-F]{5}", name, re.IGNORECASE) is not None


FINCH = ready_made(
    name="finch",
    title="Finch 2",
    driver=f"{__name__}.driver:FinchDriver",
    emulator=f"{__name__}.emulator:Finch",
    sweep_mm=160,
    tag_height_mm=70,
    gatt=GattProfile(with_response=False, bytes_per_s=600),
    recognises=_recognises,
    rules_out=_is_birdbrains,
    stray_opcodes=OPCODES,
)
MAKES = (FINCH,)
