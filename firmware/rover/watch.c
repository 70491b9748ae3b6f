#include "rover/watch.h"

#include "core/commands.h"
#include "core/frame.h"
#include "rover/gyro.h"
#include "rover/inputs.h"
#include "rover/numbers.h"

#define LIFTED_TICKS 3
#define SLIDE_HYSTERESIS 60
#define SETTLE_TICKS 30
#define LONGEST_SETTLE_TICKS (5 * TICK_HZ)

/* The gyro and the wheels may differ by a share of each turn and by a slow drift, for ever. What
 * is left over adds up, and is a doubt when it is too much for the next line to put right. */
#define TURN_SLACK 0.06f /* 3 % for the gyro, 2 % for the track and 1 % for the wheels */
#define DRIFT_SLACK_RAD_PER_TICK (0.5f * DEGREE / TICK_HZ)
#define MOST_MISMATCH_RAD (12 * DEGREE)

/* Opening a USB port resets the chip, and the host that does so wants to know this. */
static MsgWhereabouts place KEPT_OVER_RESET;
static uint32_t place_crc KEPT_OVER_RESET;

static enum { OFF, SETTLING, ON } state;
static bool moving; /* it has left its square, in a move that is still under way */
static uint16_t settling_ticks;
static uint8_t grounded_ticks, lifted_ticks;
static float mismatch_rad;
static bool dark[FLOOR_SENSORS];
static uint8_t flips[FLOOR_SENSORS]; /* between light and dark, since the wheels last turned */

static uint32_t crc_of_place(void) {
    return frame_crc(1, &place, sizeof place);
}

static void set_doubt(uint8_t doubt) {
    place.doubt = doubt;
    place_crc = crc_of_place();
}

void watch_reset(void) {
    state = OFF;
    moving = false;
    if (place_crc != crc_of_place()) {
        place = (MsgWhereabouts){0};
        set_doubt(DOUBT_NOT_PLACED);
    }
}

void watch_give_up(void) {
    state = OFF;
    set_doubt(DOUBT_NOT_PLACED);
}

void watch_place(const MsgPlaced *placed) {
    place = (MsgWhereabouts){.column = placed->column,
                             .row = placed->row,
                             .facing = placed->facing,
                             .senses = placed->on_lines ? SENSE_LINES : 0};
    set_doubt(DOUBT_NOT_PLACED);
    state = SETTLING;
    settling_ticks = grounded_ticks = 0;
    gyro_forget_zero();
    inputs_forget_rear();
}

bool watch_settling(void) {
    return state == SETTLING;
}

void watch_halt(void) {
    moving = false;
    if (state == SETTLING) {
        state = OFF;
    }
}

uint8_t watch_fitted(void) {
    return (gyro_alive() ? SENSE_GYRO : 0) | (inputs_rear_fitted() ? SENSE_REAR : 0);
}

static bool place_has(uint8_t senses) {
    return (place.senses & senses) == senses;
}

/* A rear sensor that is not fitted must not count as one that sees the floor. */
static bool sees_no_floor(void) {
    bool rear_sees = inputs_rear_fitted() && inputs_floor(REAR) <= NO_FLOOR_LEVEL;
    return place_has(SENSE_LINES) && !rear_sees && inputs_floor(LEFT) > NO_FLOOR_LEVEL &&
           inputs_floor(RIGHT) > NO_FLOOR_LEVEL;
}

static void settle(void) {
    if (sees_no_floor()) {
        grounded_ticks = 0;
        gyro_forget_zero();
    } else if (grounded_ticks < SETTLE_TICKS) {
        grounded_ticks++;
    }
    if (grounded_ticks == SETTLE_TICKS && (gyro_has_zero() || !gyro_alive())) {
        place.senses |= watch_fitted();
        set_doubt(DOUBT_NONE);
        state = ON;
        moving = false;
        mismatch_rad = 0;
    } else if (++settling_ticks == LONGEST_SETTLE_TICKS) {
        state = OFF;
        if (grounded_ticks) {
            commands_fail(FAULT_UNSURE, DOUBT_NOT_STILL);
        } else {
            commands_fail(FAULT_LOST, 0);
        }
    }
}

/* The first doubt is the one that is kept, except that after a lift the rover may be anywhere. */
void watch_doubt(uint8_t doubt) {
    bool first = place.doubt == DOUBT_NONE || (place.doubt == DOUBT_CUT_SHORT && moving);
    if (first || (doubt == DOUBT_LIFTED && place.doubt != DOUBT_NOT_PLACED)) {
        set_doubt(doubt);
    }
}

uint8_t watch_note_landing(void) {
    if (place.doubt == DOUBT_LIFTED && !sees_no_floor()) {
        set_doubt(DOUBT_CARRIED);
    }
    return place.doubt;
}

void watch_sighted(void) {
    mismatch_rad = 0;
    for (uint8_t sensor = 0; sensor < FLOOR_SENSORS; sensor++) {
        flips[sensor] = 0;
    }
    if (state == ON && (place.doubt == DOUBT_TURNED || place.doubt == DOUBT_SLID)) {
        set_doubt(DOUBT_NONE);
    }
}

static void mind_turns(bool stepped, float turn_rad, float wheels_rad) {
    if (state == ON && place_has(SENSE_GYRO) && !gyro_has_zero()) {
        place.senses &= ~SENSE_GYRO; /* it has died, and vouches for nothing from here on */
        set_doubt(place.doubt);
    }
    if (!place_has(SENSE_GYRO)) {
        return;
    }
    float slack_rad = TURN_SLACK * magnitude(wheels_rad) + DRIFT_SLACK_RAD_PER_TICK;
    mismatch_rad += turn_rad - wheels_rad;
    mismatch_rad -= clamped(mismatch_rad, -slack_rad, slack_rad);
    if (magnitude(mismatch_rad) > MOST_MISMATCH_RAD) {
        mismatch_rad = 0;
        watch_doubt(stepped ? DOUBT_WRONG_TURN : DOUBT_TURNED);
    }
}

/* It takes the rear sensor: both at the front are dark together on every line. */
static void mind_lifting(void) {
    if (!place_has(SENSE_REAR) || !sees_no_floor()) {
        lifted_ticks = 0;
    } else if (lifted_ticks < LIFTED_TICKS && ++lifted_ticks == LIFTED_TICKS) {
        watch_doubt(DOUBT_LIFTED);
    }
}

/* A nudge may move a sensor onto a mark, but only a slide takes it right across one. */
static void mind_sliding(bool stepped) {
    for (uint8_t sensor = 0; sensor < FLOOR_SENSORS; sensor++) {
        int16_t darkness = inputs_darkness(sensor);
        if (dark[sensor] ? darkness < -SLIDE_HYSTERESIS : darkness > SLIDE_HYSTERESIS) {
            dark[sensor] = !dark[sensor];
            flips[sensor]++;
        }
        if (stepped || state == SETTLING || !place_has(SENSE_LINES)) {
            flips[sensor] = 0;
        } else if (flips[sensor] > 1) {
            flips[sensor] = 0;
            watch_doubt(DOUBT_SLID);
        }
    }
}

void watch_tick(bool stepped, float wheels_rad) {
    float turn_rad = gyro_tick(stepped, wheels_rad);
    mind_sliding(stepped);
    if (state == SETTLING) {
        settle();
    } else {
        mind_turns(stepped, turn_rad, wheels_rad);
        mind_lifting();
    }
}

/* Until it arrives it counts as cut short, so that a reset on the way leaves that behind. */
void watch_set_out(void) {
    if (state != ON) {
        if (place.doubt != DOUBT_NOT_PLACED) {
            watch_give_up();
        }
    } else if (place.doubt == DOUBT_NONE) {
        moving = true;
        set_doubt(DOUBT_CUT_SHORT);
    }
}

void watch_arrived(int8_t squares, int8_t quarter_turns) {
    if (moving && place.doubt == DOUBT_CUT_SHORT) {
        int8_t ahead = place.facing < 2 ? squares : -squares;
        *(place.facing % 2 ? &place.row : &place.column) += ahead;
        place.facing = (uint8_t)(place.facing + quarter_turns) % FACINGS;
        set_doubt(DOUBT_NONE);
    }
    moving = false;
}

bool watch_objects(void) {
    if (state != ON || place.doubt == DOUBT_NONE || (place.doubt == DOUBT_CUT_SHORT && moving)) {
        return false;
    }
    if (lifted_ticks == LIFTED_TICKS) {
        commands_fail(FAULT_LOST, 0);
    } else {
        commands_fail(FAULT_UNSURE, place.doubt);
    }
    return true;
}

bool watch_is_on(void) {
    return state == ON;
}

uint8_t watch_senses(void) {
    return state == ON ? place.senses : 0;
}

void watch_report(MsgWhereabouts *report) {
    *report = place;
    if (place.doubt == DOUBT_LIFTED && sees_no_floor()) {
        report->doubt = DOUBT_IN_THE_AIR;
    }
}
