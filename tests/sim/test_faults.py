import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from robodrive.errors import InputError
from robodrive.model.grid import Pose
from robodrive.model.mat import Mat
from robodrive.model.scene import Scene
from robodrive.sim.faults import Channel, Fault, parse_fault
from robodrive.sim.world import World
from tests.support.rovers import rover_world

FRAMES = [b"\0frame %04d\0" % number for number in range(2000)]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("loss=0.2", Fault("loss", 0.2)),
        ("Loss = 20%", Fault("loss", 0.2)),
        ("bump@12,5s", Fault("bump", at_s=12.5)),
        ("beep:drop=3@30", Fault("drop", 3, 30, "beep")),
    ],
)
def test_a_fault_is_read(text, fault):
    assert parse_fault(text) == fault


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("", "is not a fault"),
        ("loss=-1", "is not a fault"),
        ("loss=20", "from 0 to 1"),
        ("los=0.2", 'Did you mean "loss"'),
        ("reboot=30", "reboot@SECONDS"),
        ("bep:bump", 'Did you mean "beep"'),
    ],
)
def test_a_bad_fault_is_explained(text, advice):
    with pytest.raises(InputError, match=advice):
        rover_world(faults=[text])


@given(st.text(alphabet="losbump:=@.,%019- é", max_size=14))
def test_no_text_gives_anything_but_a_fault_or_an_input_error(text):
    try:
        fault = parse_fault(text)
    except InputError:
        return
    assert fault.at_s >= 0


def test_a_fault_strikes_the_piece_named_at_the_time_given():
    pieces = {"beep": Pose.parse("a1 east"), "pi": Pose.parse("c3 east")}
    world = World(Mat(), Scene(4, 4, frozenset(), pieces))
    beep, pi = world.add("beep"), world.add("pi")
    world.inject(map(parse_fault, ["picked-up@2", "pi:picked-up@1"]))
    states = []
    for _ in range(3):
        world.advance(1)
        states.append((beep.body.disc.on_mat, pi.body.disc.on_mat))
    assert states == [(True, True), (True, False), (False, False)]


def carried(**levels):
    channel = Channel(random.Random(0))
    channel.levels = levels
    return channel.carry(FRAMES, 0.0), channel


@pytest.mark.parametrize(
    ("name", "intact", "others"),
    [("loss", 1600, 0), ("repeat", 2400, 0), ("damage", 1600, 400), ("junk", 2000, 400)],
)
def test_link_faults_come_at_their_rates(name, intact, others):
    arrived, _ = carried(**{name: 0.2})
    sent = set(FRAMES)
    assert sum(frame in sent for frame in arrived) == pytest.approx(intact, abs=70)
    assert sum(frame not in sent for frame in arrived) == pytest.approx(others, abs=70)


def test_a_delay_keeps_the_order():
    at_once, channel = carried(delay=0.4)
    assert at_once == channel.carry([], 0.19) == []
    assert channel.carry([], 0.4) == FRAMES
