"""The rover's part of the protocol. After a change, run firmware/generate.py."""

from __future__ import annotations

from enum import IntEnum, IntFlag
from typing import Annotated

from robodrive.wire.schema import (
    I8,
    I16,
    I32,
    U8,
    U16,
    Command,
    FaultCode,
    Query,
    Reply,
    Setting,
    Vocabulary,
    Wire,
)

# As in firmware/rover/geometry.h, to which a test holds them.
WHEEL_DIAMETER_MM = 65
TRACK_MM = 85
SENSOR_SPACING_MM = 60
SENSOR_AHEAD_MM = 40
REAR_SENSOR_BEHIND_MM = 35
REAR_SENSOR_LEFT_MM = 34
SWEEP_MM = 115

NO_FLOOR_LEVEL = 940
"""A floor sensor that reads more gets no light back at all: no print is so dark."""
STEPS_PER_TURN = 4076
"""Half-steps. Some gearboxes make 4096, which calibration takes for a smaller wheel."""
TOP_STEPS_PER_S = 900
"""13 rpm: the most that `top_speed` may be. The weakest 28BYJ-48s reach it only with no load."""
SAFE_STEPS_PER_S = 700
"""What `top_speed` is until it has been measured."""
TRIAL_STEPS_PER_S = 1100
"""The most for `TurnWheels`, with which calibration looks for the motors' limit."""
WATCHING_FIRMWARE = 2
"""The first version with `Placed`, the queries 0x52 to 0x54, and the last three settings."""
SIGHTED_FIRMWARE = 3
"""The first version with `Sighted`."""


class Wiring(IntFlag):
    """Mistakes in the wiring that the firmware can make up for."""

    LEFT_MOTOR_REVERSED = 1
    RIGHT_MOTOR_REVERSED = 2
    MOTORS_SWAPPED = 4
    SENSORS_SWAPPED = 8
    SENSORS_REVERSED = 16
    SWITCHES_SWAPPED = 32
    GYRO_REVERSED = 64


class Sense(IntFlag):
    """What a rover can see with."""

    GYRO = 1
    REAR = 2
    LINES = 4


class Doubt(IntEnum):
    """Why a rover may not be on the square that it has counted its way to."""

    NOT_PLACED = 0
    NONE = 1
    CUT_SHORT = 2
    LIFTED = 3
    TURNED = 4
    SLID = 5
    WRONG_TURN = 6
    NO_LINE = 7
    NOT_STILL = 8
    CARRIED = 9
    IN_THE_AIR = 10


class Tune(IntEnum):
    WIGGLE = 0
    LASER = 1
    CHEER = 2
    BLINK = 3


class DriveSquares(Command, kind=0x20):
    """Drives straight, in tenths of a millimetre. A `line_dmm` of 0 turns the floor sensors off."""

    squares: I8
    square_dmm: U16
    line_dmm: U16


class SpinQuarters(Command, kind=0x21):
    """Turns on the spot, by one or two quarters. Positive is to the left."""

    quarter_turns: I8


class PlayTune(Command, kind=0x22):
    """Makes a gesture: 0 wiggle, 1 laser, 2 cheer, 3 blink."""

    tune: U8


class TurnWheels(Command, kind=0x23):
    """Turns each motor by so many half-steps, with no correction but for the wiring."""

    left_steps: I16
    right_steps: I16
    steps_per_s: U16


class Signal(Command, kind=0x24):
    """Shows the light, or sounds the buzzer, for so many hundredths of a second."""

    light: U8
    tone_hz: U16
    ticks: U8


class Placed(Command, kind=0x25):
    """It stands in the middle of this square, and keeps watch from when it is still."""

    column: U8
    row: U8
    facing: U8
    on_lines: U8


class Inputs(Reply, kind=0xD0):
    """Pairs are left, right or bumper, button. The extremes are since the last `TurnWheels`."""

    floor: Annotated[tuple[int, ...], Wire("H", 2)]
    lightest: Annotated[tuple[int, ...], Wire("H", 2)]
    darkest: Annotated[tuple[int, ...], Wire("H", 2)]
    closed: Annotated[tuple[int, ...], Wire("B", 2)]
    presses: Annotated[tuple[int, ...], Wire("B", 2)]
    battery_mv: U16
    battery_flat: U8


class ReadInputs(Query[Inputs], kind=0x50):
    """Asks what the sensors and switches read."""


class Learned(Reply, kind=0xD1):
    """The first six settings as the grid lines have refined them since the last `Save` or hello."""

    values: Annotated[tuple[int, ...], Wire("h", 6)]
    lines_seen: U16
    lines_missed: U16


class ReadLearned(Query[Learned], kind=0x51):
    """Asks what the rover has learned of its own measurements."""


class Whereabouts(Reply, kind=0xD2):
    """Where its last finished move left it, any doubt of that, and the senses that vouch for it."""

    column: U8
    row: U8
    facing: U8
    doubt: U8
    senses: U8


class ReadWhereabouts(Query[Whereabouts], kind=0x52):
    """Asks where it is. The answer outlasts a new session, and a reset that keeps the power on."""


class Senses(Reply, kind=0xD3):
    """The parts that answer, the rear floor sensor as in `Inputs`, and the gyro's sum of turns."""

    fitted: U8
    rear: U16
    rear_lightest: U16
    rear_darkest: U16
    turned_mrad: I32


class ReadSenses(Query[Senses], kind=0x53):
    """Asks what the gyro and the rear floor sensor read."""


class Noted(Reply, kind=0xD4):
    """Its doubt from now on."""

    doubt: U8


class NoteLanding(Query[Noted], kind=0x54):
    """Turns the doubt "lifted" into "carried" if it has landed, so that a new lift shows."""


class Heeded(Reply, kind=0xD5):
    """`taken` is 0 if it was not at rest, or the sighting was beyond 500 mm or 45 degrees."""

    taken: U8


class Sighted(Query[Heeded], kind=0x55):
    """A camera sees it at rest, so far from the middle of its square. A repeat changes nothing."""

    ahead_dmm: I16
    left_dmm: I16
    turned_mrad: I16


VOCABULARY = Vocabulary(
    "rover",
    (
        *(DriveSquares, SpinQuarters, PlayTune, TurnWheels, Signal, Placed),
        *(ReadInputs, Inputs, ReadLearned, Learned),
        *(ReadWhereabouts, Whereabouts, ReadSenses, Senses, NoteLanding, Noted),
        *(Sighted, Heeded),
    ),
    (
        FaultCode(16, "bumped", "rover.bumped"),
        FaultCode(17, "button", "rover.button"),
        FaultCode(18, "battery-flat", "rover.battery-flat"),
        FaultCode(19, "lost", "rover.lost"),
        FaultCode(20, "unsure", "rover.unsure"),
    ),
    (
        Setting("left_wheel", 100 * WHEEL_DIAMETER_MM, 5500, 7500, "Diameter, in 0.01 mm"),
        Setting("right_wheel", 100 * WHEEL_DIAMETER_MM, 5500, 7500, "Diameter, in 0.01 mm"),
        Setting("track", 100 * TRACK_MM, 7000, 10000, "Between the tyres, in 0.01 mm"),
        Setting("backlash", 142, 5, 500, "The gears' play at the tyre, in 0.01 mm"),
        Setting("skew", 0, -600, 600, "The left floor sensor's lead over the right, in 0.01 mm"),
        Setting("sensors_ahead", 100 * SENSOR_AHEAD_MM, 3000, 5000, "Of the axle, in 0.01 mm"),
        Setting("left_threshold", 450, 50, 973, "The level between paper and line"),
        Setting("right_threshold", 450, 50, 973, "The level between paper and line"),
        Setting("wiring", 0, 0, sum(Wiring), "One bit for each mistake that is made up for"),
        Setting("calibrated", 0, 0, 1, "Whether the first six were measured"),
        Setting("rear_threshold", 450, 50, 973, "The level between paper and line"),
        Setting("gyro_scale", 1000, 800, 1200, "The true turn, in 0.1 % of what the gyro reads"),
        Setting("top_speed", SAFE_STEPS_PER_S, 500, TOP_STEPS_PER_S, "In half-steps a second"),
    ),
    {
        "STEPS_PER_TURN": STEPS_PER_TURN,
        "NO_FLOOR_LEVEL": NO_FLOOR_LEVEL,
        "TRIAL_STEPS_PER_S": TRIAL_STEPS_PER_S,
        **{f"SENSE_{sense.name}": sense.value for sense in Sense},
        **{f"DOUBT_{doubt.name}": doubt.value for doubt in Doubt},
        **{f"WIRING_{bit.name}": bit.value for bit in Wiring},
        **{f"TUNE_{tune.name}": tune.value for tune in Tune},
    },
    firmware=3,
)
