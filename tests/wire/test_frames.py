import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firmware.generate import vocabularies
from robodrive.makes.rover import protocol as rover
from robodrive.wire.frames import Frame, FrameReader
from robodrive.wire.messages import PROTOCOL_VERSION, Hello, Stop, Welcome
from robodrive.wire.schema import Command
from robodrive.wire.session import Greeted, HostSession, Incompatible

TOKEN = 0x1234ABCD
MESSAGES = [message for known in vocabularies().values() for message in known.messages]
frames = st.builds(Frame, st.integers(0, 255), st.integers(0, 255), st.binary(max_size=48))


@given(st.lists(st.tuples(st.binary(max_size=300), frames), max_size=5), st.integers(1, 40))
def test_frames_survive_any_junk_between_them_and_any_cutting(parts, piece_bytes):
    stream = b"".join(junk + frame.encode(TOKEN) for junk, frame in parts)
    reader = FrameReader(TOKEN)
    pieces = (stream[at : at + piece_bytes] for at in range(0, len(stream), piece_bytes))
    assert [frame for piece in pieces for frame in reader.feed(piece)] == [f for _, f in parts]


@given(frames, st.integers(1, 2**32 - 1).filter(lambda token: token != TOKEN))
def test_only_a_greeting_can_be_read_in_another_session(frame, other_token):
    readable = bool(FrameReader(other_token).feed(frame.encode(TOKEN)))
    assert readable == (frame.kind in (Hello.KIND, Welcome.KIND))


def test_no_error_of_one_or_two_bits_gets_through():
    wire = Frame.of(rover.DriveSquares(1, 1800, 100), 1).encode(TOKEN)
    bits = [1 << bit for bit in range(8 * len(wire))]
    for error in (*bits, *map(sum, itertools.combinations(bits, 2))):
        damaged = (int.from_bytes(wire) ^ error).to_bytes(len(wire))
        assert FrameReader(TOKEN).feed(damaged + b"\0") == []


def test_endless_text_takes_no_memory():
    reader = FrameReader(TOKEN)
    for _ in range(100):
        reader.feed(b"x" * 1000)
    assert len(reader._partial) < 300
    assert reader.feed(Frame.of(Stop(), 7).encode(TOKEN)) == [Frame(Stop.KIND, 7, b"")]


def test_the_rovers_commands_and_a_stop_each_fit_one_ble_write():
    commands = [message for message in rover.VOCABULARY.messages if issubclass(message, Command)]
    for message in (Stop, *commands):
        assert len(Frame(message.KIND, 1, bytes(message.LAYOUT.size)).encode(TOKEN)) <= 20


def test_the_bytes_of_version_1_never_change():
    assert Frame.of(Hello(1, TOKEN, 1)).encode(TOKEN).hex() == "0002010b01cdab34120135b3aac500"
    assert (
        Frame.of(rover.DriveSquares(-2, 1800, 100), 5).encode(TOKEN).hex()
        == "00072005fe080764059097d24400"
    )


@given(st.sampled_from(MESSAGES), st.data())
def test_any_body_reads_as_a_message_that_packs_to_the_same_message(message, data):
    body = data.draw(st.binary(min_size=message.LAYOUT.size, max_size=message.LAYOUT.size))
    read = message.unpack(body)
    assert message.unpack(read.pack()) == read
    assert message.unpack(body + b"\0") is None


@given(st.lists(st.tuples(st.sampled_from(MESSAGES), st.integers(0, 255), st.binary(max_size=48))))
def test_well_framed_nonsense_never_finishes_a_command_that_was_not_sent(nonsense):
    session = HostSession(TOKEN, rover.VOCABULARY)
    welcome = Welcome(PROTOCOL_VERSION, TOKEN, 1, 1, 1, 0, "rover", "beep")
    assert session.receive(Frame.of(welcome).encode(TOKEN)) == [Greeted(welcome)]
    session.submit(rover.SpinQuarters(1))
    for message, number, body in nonsense:
        fitted = body.ljust(48, b"\0")[: message.LAYOUT.size]
        for frame in (Frame(message.KIND, number, body), Frame(message.KIND, number, fitted)):
            assert not any(hasattr(e, "ticket") for e in session.receive(frame.encode(TOKEN)))


@pytest.mark.parametrize("rest", [b"", bytes(40)])
def test_another_protocol_is_known_by_its_first_byte_alone(rest):
    session = HostSession(TOKEN, rover.VOCABULARY)
    assert session.receive(Frame(Welcome.KIND, 0, b"\x09" + rest).encode(0)) == [Incompatible(9)]
    assert session.outgoing(1.0) == []
