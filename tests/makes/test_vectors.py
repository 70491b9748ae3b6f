"""Bytes that the makers' own code produces: iRobot's Python SDK, and BirdBrain's web app."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from robodrive.compiler.actions import Drive, Spin
from robodrive.devices.ready_made.motion import Motion
from robodrive.makes.finch import protocol as finch
from robodrive.makes.irobot import protocol as irobot
from robodrive.makes.irobot.protocol import Odometry, Packet
from tests.support.makes import bench, virtual

IROBOT = [
    (irobot.STOP.request(0), "00030000000000000000000000000000000000 7e"),
    (irobot.VERSIONS.request(1, 0xA5), "000001a5000000000000000000000000000000 43"),
    (irobot.DRIVE.request(2, 150), "01080200000096000000000000000000000000 62"),
    (irobot.DRIVE.request(3, -150), "010803ffffff6a000000000000000000000000 5c"),
    (irobot.ROTATE.request(4, 900), "010c0400000384000000000000000000000000 96"),
    (irobot.ROTATE.request(5, -900), "010c05fffffc7c000000000000000000000000 f6"),
    (irobot.LIGHTS.request(6, 1, 0, 255, 0), "0302060100ff00000000000000000000000000 3f"),
    (irobot.TONE.request(7, 440, 250), "050007000001b800fa00000000000000000000 24"),
    (irobot.DRIVE.reply(2, 5000, 0, 150, 900), "01080200001388000000000000009603840000 f6"),
    (irobot.BUMPER.reply(0, 6000, irobot.LEFT_BUMPER), "0c000000001770800000000000000000000000 0c"),
]
FINCH = [
    (finch.VERSIONS, "d4"),
    (finch.move(745, 745), "d2 40 92 00 02 e9 92 00 02 e9"),
    (finch.move(-745, -745), "d2 40 12 00 02 e9 12 00 02 e9"),
    (finch.move(390, -390), "d2 40 92 00 01 86 12 00 01 86"),
    (finch.move(-390, 390), "d2 40 12 00 01 86 92 00 01 86"),
    (finch.STOP_WHEELS, "d2 40 00 00 00 00 00 00 00 00"),
    (
        finch.lights((0, 255, 0), (0, 0, 0), 440, 250),
        "d0 00ff00 000000000000000000000000 08e0 00fa",
    ),
    (finch.ZERO_ENCODERS, "d5"),
    (finch.STOP_ALL, "df"),
]


@pytest.mark.parametrize(("packet", "vector"), IROBOT)
def test_irobot_vectors_both_ways(packet, vector):
    assert packet.encode() == bytes.fromhex(vector)
    assert Packet.decode(bytes.fromhex(vector)) == packet


def test_a_finished_reply_holds_the_pose():
    assert Odometry.of(Packet.decode(bytes.fromhex(IROBOT[8][1]))) == (5000, 0, 150, 900)


def test_the_checksum_of_the_usual_digits():
    assert irobot.crc8(b"123456789") == 0xF4


@given(st.binary(min_size=19, max_size=19), st.integers(0, 159))
def test_any_flipped_bit_spoils_a_packet(body, bit):
    data = bytearray(body + bytes([irobot.crc8(body)]))
    assert Packet.decode(bytes(data)).encode() == data
    data[bit // 8] ^= 1 << bit % 8
    assert Packet.decode(bytes(data)) is None


@pytest.mark.parametrize(("built", "vector"), FINCH)
def test_finch_vectors(built, vector):
    assert built == bytes.fromhex(vector)


@pytest.mark.parametrize("ticks", [(0, 0), (0, 5), (5, 0), (1 << 24, 5)])
def test_a_finch_move_of_zero_ticks_cannot_be_built(ticks):
    with pytest.raises(ValueError, match="ticks"):
        finch.move(*ticks)


def test_finch_reports_in_both_formats():
    data = bytes.fromhex("01 2c 00 00 94 14 56 ff ff fe 00 02 e9 01 d7 cf 32 00 00 00")
    assert finch.Report.decode(data, v2=True) == finch.Report(
        True, (-2, 745), 440, 60, (1, -41, -49)
    )
    old = finch.Report.decode(data, v2=False)
    assert (old.range_mm, old.battery_percent) == (273, 84)


def test_encoders_wrap():
    assert finch.ticks_between((1 << 23) - 5, -(1 << 23) + 5) == 10


async def sent_for_the_vectors_moves(name):
    async with bench(name) as robot:
        await robot.driver.move(Motion(150))
        await robot.driver.move(Motion(-150))
        await robot.do(Spin(-1), Spin(1))
        return robot.link.moves


@virtual
async def test_the_root_driver_sends_what_the_sdk_does():
    sent = [Packet.decode(data) for data in await sent_for_the_vectors_moves("root")]
    assert [packet._replace(id=0) for packet in sent] == [p._replace(id=0) for p, _ in IROBOT[2:6]]


@virtual
async def test_the_finch_driver_sends_what_the_web_app_does():
    """But for one tick in 15 cm, which the web app cuts off and the driver rounds."""
    vectors = [bytes.fromhex(vector.replace("e9", "ea")) for _, vector in FINCH[1:5]]
    assert await sent_for_the_vectors_moves("finch") == vectors


@pytest.mark.parametrize(
    ("name", "vector", "wanted"),
    [("root", IROBOT[2][1], 150), ("finch", FINCH[1][1], 150), ("finch", FINCH[2][1], -150)],
)
@virtual
async def test_the_emulators_obey_the_makers_bytes(name, vector, wanted):
    quirks = {"ignores_ids_out_of_order": False} if name == "root" else {}
    async with bench(name, connect=False, **quirks) as robot:
        x_mm = robot.body.x_mm
        robot.device.feed(bytes.fromhex(vector))
        await robot.stands_still()
        assert robot.body.x_mm - x_mm == pytest.approx(wanted, abs=1.5)


@virtual
async def test_a_create3_turns_round_rather_than_reverse():
    async with bench("create3", limits_reversing=True) as robot:
        await robot.do(Drive(-2))
        assert robot.pose == robot.planned
