"""What holds for every committed .hex, on a chip with nothing wired to it."""

import pytest

from robodrive.makes import all_makes
from robodrive.wire.frames import Frame
from robodrive.wire.messages import ReadValues, Save, SetName, SetValue, Values
from tests.support.avr_trials import MOST_FLASH_BYTES, MOST_STATIC_BYTES, TOKEN, ask, greet
from tests.support.simavr import BOOTLOADERS, HEX_IMAGES, Chip, read_hex

BOOT_S = 1.6


@pytest.fixture(params=HEX_IMAGES, ids=lambda image: image.stem)
def image(request):
    return request.param


def started(image, bootloader=None):
    chip = Chip(image, bootloader)
    chip.reset()
    chip.run(BOOT_S if bootloader else 0.05)
    return chip


def test_it_fits(image):
    assert len(read_hex(image)[1]) <= MOST_FLASH_BYTES[image.stem]
    static_bytes, _, _ = started(image).ram_bytes()
    assert 256 < static_bytes <= MOST_STATIC_BYTES[image.stem]


@pytest.mark.parametrize("bootloader", BOOTLOADERS)
def test_it_starts_after_the_bootloader_and_talks_at_9600_baud(image, bootloader):
    chip = started(image, bootloader)
    welcome = greet(chip)
    assert (welcome.make, welcome.name, welcome.watchdog) == (image.stem, "", 0)
    assert chip.baud == pytest.approx(9600, rel=0.005)


def test_left_alone_it_sleeps_in_silence_and_is_not_restarted(image):
    chip = started(image)
    boots = greet(chip).boots
    assert chip.run(3) == b""
    assert chip.asleep_s > 0.7 * chip.time_s
    assert greet(chip).boots == boots


@pytest.mark.parametrize("bootloader", BOOTLOADERS)
def test_a_hang_restarts_it_and_is_owned_up_to(image, bootloader):
    chip = started(image, bootloader)
    for _ in range(2):
        boots = greet(chip).boots
        chip.hang()
        chip.run(0.15)
        welcome = greet(chip)
        assert (welcome.boots, welcome.watchdog) == (boots + 1, 1)
    chip.reset()
    chip.run(BOOT_S)
    assert greet(chip).watchdog == 0


@pytest.mark.parametrize(("bootloader", "restarts"), [("optiboot", True), ("old-nano", False)])
def test_a_hang_with_interrupts_off_resets_the_chip(image, bootloader, restarts):
    chip = started(image, bootloader)
    resets = chip.resets
    chip.hang(interrupts=False)
    chip.run(0.27)
    assert chip.resets > resets
    chip.run(BOOT_S)
    assert (greet(chip) is not None) == restarts
    chip.cut_power()
    chip.run(BOOT_S)
    assert greet(chip) is not None


def begin_save(chip, name, value):
    greet(chip)
    for number, command in enumerate([SetName(name), SetValue(0, value), Save()], 1):
        chip.feed(Frame.of(command, number).encode(TOKEN))


def stored(chip):
    chip.run(0.05)
    return greet(chip).name, ask(chip, ReadValues(), Values).values[0]


@pytest.mark.parametrize("earlier_saves", [1, 2])
def test_a_power_cut_in_any_write_leaves_the_old_settings_or_the_new(image, earlier_saves):
    setting = all_makes()[image.stem].driver.load().vocabulary.settings[0]
    old, new = ("old", setting.low), ("a-newer-name", setting.high)
    chip = started(image)

    def save(name, value):
        begin_save(chip, name, value)
        chip.run(0.45)
        greet(chip)
        chip.run(0.45)
        chip.cut_power()
        assert stored(chip) == (name, value)

    for _ in range(earlier_saves):
        save(*old)
    before, writes = bytes(chip.eeprom), chip.eeprom_writes
    save(*new)
    writes = chip.eeprom_writes - writes - 1  # the last was the boot counter

    outcomes = []
    for cut_in in range(1, writes + 1):
        chip.eeprom[:] = before
        chip.cut_power()
        chip.run(0.05)
        last_write = chip.eeprom_writes + cut_in
        begin_save(chip, *new)
        deadline_s = chip.time_s + 1
        while chip.eeprom_writes < last_write and chip.time_s < deadline_s:
            chip.run(0.002)
        assert chip.writing_eeprom
        chip.cut_power(torn_byte=(0xFF, 0x00, 0x5A)[cut_in % 3])
        outcomes.append(stored(chip))
    assert len(outcomes) > 12
    assert set(outcomes[:-1]) == {old}
    assert outcomes[-1] in (old, new)
