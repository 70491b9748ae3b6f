"""The firmware by itself, a tick at a time, with frames made by hand."""

import pytest

from robodrive.makes.rover import protocol as rover
from robodrive.makes.rover.emulator import Rover
from robodrive.makes.rover.physics.body import RoverBody
from robodrive.makes.rover.protocol import DriveSquares, PlayTune, Signal, SpinQuarters, TurnWheels
from robodrive.wire import messages
from robodrive.wire.eeprom import eeprom_image
from robodrive.wire.frames import Frame, FrameReader
from robodrive.wire.messages import (
    PROTOCOL_VERSION,
    Heartbeat,
    Hello,
    ReadValues,
    Save,
    SetName,
    SetValue,
    Status,
    Stop,
    Values,
    Welcome,
)
from robodrive.wire.schema import Vocabulary
from tests.support.rovers import rover_world

TOKEN = 0xC0FFEE
FORWARD = DriveSquares(1, 1800, 100)
BLANK = b"\xff" * 1024
DEFAULTS = tuple(setting.default for setting in rover.VOCABULARY.settings)
CODES = {f.number: f.code for f in (*messages.VOCABULARY.faults, *rover.VOCABULARY.faults)}


class Wire:
    def __init__(self, eeprom=BLANK, *, claim=True):
        self.world = rover_world()
        self.body = RoverBody(self.world, "beep")
        self.device = self.world.devices["beep"] = Rover(self.body, eeprom)
        self.heard = b""
        self.world.listeners["beep"] = self._hear
        if claim:
            self.send(Hello(PROTOCOL_VERSION, TOKEN, 1))
            self.run(0.1)

    def _hear(self, data):
        self.heard += data

    @property
    def steps(self):
        return self.body.left.rotor_steps

    def send(self, message, number=0, token=TOKEN):
        self.device.feed(Frame.of(message, number).encode(token))

    def run(self, seconds, *, beating=False):
        for tick in range(round(seconds * 100)):
            if beating and tick % 10 == 0:
                self.send(Heartbeat(0))
            self.world.advance(0.01)

    def last(self, reply):
        frames = [f for f in FrameReader(TOKEN).feed(self.heard) if f.kind == reply.KIND]
        return reply.unpack(frames[-1].body)

    def seconds_until_still(self):
        last_step_s, start_s = self.world.time_s, self.world.time_s
        for _ in range(100):
            before = self.steps
            self.run(0.01)
            last_step_s = self.world.time_s if self.steps != before else last_step_s
        return last_step_s - start_s

    def stored(self):
        self.send(ReadValues())
        self.run(0.1)
        return self.last(Welcome).name, self.last(Values).values[: len(DEFAULTS)]


@pytest.fixture
def driving():
    wire = Wire()
    wire.send(DriveSquares(3, 1800, 100), 1)
    wire.run(1, beating=True)
    assert wire.steps > 600
    return wire


def test_motors_are_off_at_boot_and_released_at_rest():
    wire = Wire()
    assert wire.body.coils == 0
    wire.send(SpinQuarters(1), 1)
    wire.run(1, beating=True)
    assert wire.body.coils != 0
    wire.run(1.5, beating=True)
    assert (wire.last(Status).finished, wire.body.coils) == (1, 0)


@pytest.mark.parametrize("claim", [False, True])
def test_stray_text_gets_no_answer_and_moves_nothing(claim):
    wire = Wire(claim=claim)
    wire.heard = b""
    for text in (b"OK+CONN", b"AT\r\n", b"\0AT+GCAP\r\0", b"F\n", bytes(range(256)), bytes(50)):
        wire.device.feed(text)
        wire.run(0.4)
    assert (wire.heard, wire.steps, wire.body.coils) == (b"", 0, 0)


@pytest.mark.parametrize("move", [FORWARD, SpinQuarters(-1)])
def test_every_one_bit_error_in_a_move_is_rejected(move):
    wire = Wire()
    wire.heard = b""
    frame = Frame.of(move, 1).encode(TOKEN)
    for bit in range(8 * len(frame)):
        wire.device.feed((int.from_bytes(frame) ^ 1 << bit).to_bytes(len(frame)) + b"\0")
        wire.run(0.02)
    assert (wire.heard, wire.steps) == (b"", 0)
    wire.send(Heartbeat(1))
    wire.device.feed(frame)
    wire.run(0.2)
    assert wire.steps != 0


@pytest.mark.parametrize(("claim", "token"), [(False, 0), (False, TOKEN), (True, TOKEN + 1)])
def test_a_move_from_outside_the_session_is_ignored(claim, token):
    wire = Wire(claim=claim)
    wire.send(FORWARD, 1, token)
    wire.run(0.4)
    assert wire.steps == 0


def test_a_host_of_another_protocol_is_answered_but_not_obeyed():
    wire = Wire(claim=False)
    wire.send(Hello(PROTOCOL_VERSION + 1, TOKEN, 1))
    wire.send(FORWARD, 1)
    wire.run(0.4)
    assert (wire.last(Welcome).protocol, wire.steps) == (PROTOCOL_VERSION, 0)


def test_with_the_host_gone_the_wheels_are_still_within_600_ms(driving):
    driving.send(Heartbeat(0))
    assert 0.5 <= driving.seconds_until_still() <= 0.6
    driving.heard = b""
    driving.run(2)
    assert driving.heard == b""


def test_a_hold_ends_only_when_the_host_says_so(driving):
    driving.run(2)
    held_at = driving.steps
    driving.run(1, beating=True)
    assert driving.steps == held_at
    driving.send(Heartbeat(driving.last(Status).hold))
    driving.run(16, beating=True)
    assert driving.last(Status).finished == 1
    assert driving.world.floor.error_mm("beep", driving.world.floor.mat.square_at(630, 90)) < 10


def test_after_ten_seconds_of_silence_the_move_is_given_up(driving):
    driving.run(10.1)
    given_up_at = driving.steps
    driving.send(Heartbeat(1))
    driving.run(1, beating=True)
    assert (CODES[driving.last(Status).fault], driving.steps) == ("host-silent", given_up_at)


@pytest.mark.parametrize(("switch", "code"), [("bump", "bumped"), ("button", "button")])
def test_a_switch_stops_the_wheels_within_50_ms(driving, switch, code):
    driving.send(Heartbeat(0))
    driving.body.suffer(switch, 0.05)
    assert driving.seconds_until_still() <= 0.05
    assert CODES[driving.last(Status).fault] == code


def test_a_stop_overtakes_the_queue_and_lost_commands(driving):
    driving.send(SpinQuarters(1), 2)
    driving.send(Stop(), 4)
    driving.send(SpinQuarters(1), 3)
    assert driving.seconds_until_still() <= 0.1
    assert driving.last(Status).finished == 4


def test_a_new_token_discards_what_was_held_and_a_mere_hello_does_not(driving):
    driving.send(Hello(PROTOCOL_VERSION, TOKEN + 1, 0))
    driving.send(Hello(PROTOCOL_VERSION, TOKEN, 1))
    assert driving.seconds_until_still() > 0.3
    driving.send(Hello(PROTOCOL_VERSION, TOKEN + 1, 1))
    driving.send(Heartbeat(1), token=TOKEN + 1)
    assert driving.seconds_until_still() == 0


@pytest.mark.parametrize(
    "frame",
    [
        Frame(0x3F, 1, b""),
        Frame(FORWARD.KIND, 1, b"\x01"),
        *(
            Frame.of(command, 1)
            for command in (
                *(DriveSquares(1, 0, 0), SpinQuarters(3), PlayTune(9), TurnWheels(9, 9, 0)),
                *(Signal(0, 20, 1), SetValue(2, 0), SetValue(99, 1), SetName("a\r\nAT+RENEW")),
            )
        ),
    ],
)
def test_a_bad_command_is_a_fault_and_nothing_after_it_runs(frame):
    wire = Wire()
    wire.device.feed(frame.encode(TOKEN))
    wire.send(FORWARD, 2)
    wire.run(0.4)
    assert (CODES[wire.last(Status).fault], wire.steps) == ("bad-command", 0)


def test_settings_survive_a_power_cut_at_any_byte():
    eeprom, old = BLANK, ("", DEFAULTS)
    for name, track in [("alpha", 8400), ("beta", 8600), ("gamma", 8123)]:
        wire, new = Wire(eeprom), (name, (*DEFAULTS[:2], track, *DEFAULTS[3:]))
        for number, command in enumerate([SetName(name), SetValue(2, track), Save()], 1):
            wire.send(command, number)
        cuts = []
        for _ in range(100):
            before = wire.device.chip.eeprom
            wire.run(0.01, beating=True)
            eeprom = wire.device.chip.eeprom
            if eeprom != before:
                # A byte that was being written may hold anything.
                torn = bytes(a if a == b else b ^ 0x55 for a, b in zip(before, eeprom, strict=True))
                cuts += [before, torn]
        assert len(cuts) > 20
        assert {Wire(cut).stored() for cut in cuts} == {old}
        assert Wire(eeprom).stored() == new
        old = new


def test_the_newer_record_wins_when_its_counter_wraps():
    wire = Wire()
    for count in range(1, 260):
        wire.send(SetValue(2, 8000 + count), 2 * count - 1)
        wire.send(Save(), 2 * count)
        wire.run(0.8 if count < 3 else 0.15, beating=True)
        if count > 250:
            assert Wire(wire.device.chip.eeprom).stored()[1][2] == 8000 + count


def test_settings_that_an_older_firmware_lacked_or_that_are_absurd_take_their_defaults():
    older = Vocabulary("rover", (), (), rover.VOCABULARY.settings[:3])
    eeprom = eeprom_image(older, "old", {"left_wheel": 6400, "track": 0})
    assert Wire(eeprom).stored() == ("old", (6400, *DEFAULTS[1:]))


def test_another_makes_settings_are_not_taken_for_a_rovers():
    other = Vocabulary("lifter", (), (), rover.VOCABULARY.settings)
    assert Wire(eeprom_image(other, "crane", {"track": 8000})).stored() == ("", DEFAULTS)


def test_boots_are_counted():
    first = Wire()
    assert Wire(first.device.chip.eeprom).last(Welcome).boots == first.last(Welcome).boots + 1


def test_the_ble_module_is_told_a_new_name_until_it_answers_and_never_again():
    wire = Wire()
    wire.send(SetName("alpha"), 1)
    wire.send(Save(), 2)
    wire.run(9, beating=True)
    assert b"AT+" not in wire.heard
    for module_answers, told in [(False, True), (True, True), (True, False)]:
        wire = Wire(wire.device.chip.eeprom, claim=False)
        wire.run(2)
        wire.device.feed(b"OK+Set:alpha" * module_answers)
        wire.run(6)
        assert (b"AT+NAMEalpha" in wire.heard, b"AT+NOTI0" in wire.heard) == (told, told)
