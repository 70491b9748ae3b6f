#include "lifter/move.h"

#include "core/commands.h"
#include "core/settings.h"
#include "lifter/axes.h"
#include "lifter/ears.h"
#include "lifter/homing.h"
#include "lifter/lift.h"
#include "lifter/magnets.h"
#include "lifter/memo.h"
#include "lifter/switches.h"

#define QUARTER_STEPS (STEPS_PER_TURN / 4)

typedef enum {
    IDLE,
    TRAVEL,
    LOWER,
    GRIP,
    RAISE,
    ROTATE,
    SET_DOWN,
    RELEASE,
    LEAVE,
    TOUCH,
    PARK
} Stage;

static Stage stage;
static Memo memo;
static uint8_t first_quarter, last_quarter; /* the head's angle as it grips, and as it releases */
static uint8_t magnet;                      /* the one being switched */
static uint8_t held;                        /* a bit for each magnet that is known to have a node */
static uint8_t stray_clicks;
static uint8_t failed_magnet;
static bool stay_down;

static int32_t angle_steps(uint8_t quarter) {
    return (int32_t)quarter * QUARTER_STEPS + DEG_STEPS(settings_value(SETTING_ANGLE)) / 10;
}

bool move_head_to(uint8_t column, uint8_t row, uint8_t quarter) {
    int32_t places[AXES] = {[AXIS_TURN] = angle_steps(quarter)};
    for (uint8_t axis = AXIS_X; axis <= AXIS_Y; axis++) {
        int32_t hundredths = settings_value(SETTING_CORNER_X + axis) +
                             (int32_t)column * settings_value(SETTING_COLUMN_X + axis) +
                             (int32_t)row * settings_value(SETTING_ROW_X + axis);
        places[axis] = MM_STEPS(hundredths) / 100;
        if (!homing_allows(axis, places[axis])) {
            return false;
        }
    }
    for (uint8_t axis = 0; axis < AXES; axis++) {
        axis_aim(axis, places[axis], GEAR_TRAVEL);
    }
    return true;
}

static void note(uint8_t layout) {
    memo.layout = layout;
    memo_keep(&memo);
}

/* The four magnets are alike, so the empty head can start at whichever quarter leaves room for the
 * turn. That keeps it between 0 and 180 degrees, and its cable never winds up. */
void move_start(const MsgTurnBlock *block) {
    int8_t turns = block->quarter_turns;
    uint8_t now = (uint8_t)((axis_place(AXIS_TURN) + QUARTER_STEPS / 2) / QUARTER_STEPS);
    if (turns == 2) {
        first_quarter = now == 2 ? 2 : 0;
        last_quarter = 2 - first_quarter;
    } else {
        first_quarter = now + turns < 0 || now + turns > 2 ? 1 : now;
        last_quarter = (uint8_t)(first_quarter + turns);
    }
    memo = (Memo){.column = block->column,
                  .row = block->row,
                  .quarter_turns = turns,
                  .serial = block->serial};
    note(LAYOUT_AS_BEFORE);
    held = stray_clicks = 0;
    stay_down = false;
    if (move_head_to(block->column, block->row, first_quarter)) {
        stage = TRAVEL;
    }
}

static void blame(uint8_t fault, uint8_t which, uint8_t quarter) {
    memo.fault = fault;
    memo.place = (which + quarter) % MAGNETS;
    failed_magnet = which;
}

static void finish(void) {
    stage = IDLE;
    if (memo.fault) {
        uint8_t column = memo.column + (memo.place == 1 || memo.place == 2);
        uint8_t row = memo.row + (memo.place >= 2);
        commands_fail(memo.fault, column | (int32_t)row << 8 | (int32_t)failed_magnet << 16 |
                                      (int32_t)memo.layout << 24);
    }
}

void move_break_off(uint8_t fault) {
    if (stage == IDLE) {
        return;
    }
    if (!memo.fault) {
        memo.fault = fault;
    }
    note(memo.layout == LAYOUT_HELD ? LAYOUT_SCATTERED : memo.layout);
    finish();
}

static uint8_t lowest_of(uint8_t magnets) {
    uint8_t lowest = 0;
    while (!(magnets >> lowest & 1)) {
        lowest++;
    }
    return lowest;
}

static void dropped(uint8_t magnets) {
    blame(FAULT_NODE_DROPPED, lowest_of(magnets), first_quarter);
    move_break_off(FAULT_NODE_DROPPED);
}

static void release_next(void) {
    stage = RELEASE;
    if (held) {
        magnet = lowest_of(held);
        held &= (uint8_t)~(1U << magnet);
        magnet_switch(magnet, false);
        return;
    }
    note(last_quarter == first_quarter ? LAYOUT_AS_BEFORE : LAYOUT_TURNED);
    if (stay_down) {
        finish();
    } else {
        lift_aim(true);
        stage = LEAVE;
    }
}

static void grip(Switching result) {
    if (result == SWITCH_UNHEARD) {
        blame(ears_silent(magnet) ? FAULT_DISK_SILENT : FAULT_MISSED_GRIP, magnet, first_quarter);
        last_quarter = first_quarter;
        stay_down = ears_silent(magnet); /* with a deaf disk, its node may be hanging */
    } else {
        held |= (uint8_t)(1U << magnet);
    }
    if (last_quarter == first_quarter) {
        release_next();
    } else if (++magnet < MAGNETS) {
        magnet_switch(magnet, true);
    } else {
        lift_aim(true);
        stage = RAISE;
    }
}

/* A node that may still hang from its magnet must not be lifted: it could fall from higher up. */
static void release(Switching result) {
    if (result == SWITCH_UNHEARD && !stay_down) {
        blame(ears_silent(magnet) ? FAULT_DISK_SILENT : FAULT_NODE_STUCK, magnet, last_quarter);
        stay_down = true;
    }
    release_next();
}

/* Clicks sound the same if the steppers have stood still, so the head proves that it has come. */
static void touch(void) {
    if (switches_pressed() >> AXIS_X & 1) {
        axis_aim(AXIS_X, MM_STEPS(PARK_X_MM), GEAR_TRAVEL);
        return;
    }
    stage = IDLE;
    note(LAYOUT_SCATTERED);
    homing_forget();
    commands_fail(FAULT_HOMING_FAILED, AXIS_X);
}

static void next_stage(void) {
    switch (stage++) {
    case TRAVEL:
    case ROTATE:
        lift_aim(false);
        break;
    case LOWER:
        note(LAYOUT_HELD);
        magnet_switch(magnet = 0, true);
        break;
    case RAISE:
        axis_aim(AXIS_TURN, angle_steps(last_quarter), GEAR_TRAVEL);
        break;
    case SET_DOWN:
        release_next();
        break;
    case LEAVE:
        axis_aim(AXIS_X, -MM_STEPS(TOUCH_X_MM), GEAR_TRAVEL);
        break;
    case TOUCH:
        touch();
        break;
    default:
        finish();
    }
}

/* If the disk of the magnet being switched is dead, its click is loudest on some other disk. So a
 * stray click counts as a drop only once that magnet has been heard. In a release it never does: a
 * node that falls early lands where it should, and is tried again in its turn. */
static void listen(uint8_t clicked) {
    Switching result = magnet_listen(clicked);
    stray_clicks |= clicked & held;
    if (result == SWITCH_BUSY) {
        return;
    }
    if (stage == RELEASE) {
        release(result);
    } else if (result == SWITCH_HEARD && stray_clicks) {
        dropped(stray_clicks);
    } else {
        grip(result);
    }
}

void move_tick(uint8_t clicked) {
    if (stage == IDLE) {
        return;
    }
    /* After a long stop the magnets go off by themselves, and four clicks at once are a knock. */
    uint8_t lost = held & (clicked | (uint8_t)~magnets_on());
    if (move_switching()) {
        listen(clicked);
    } else if (lost) {
        dropped(lost);
    } else if (axes_arrived() && lift_arrived()) {
        next_stage();
    }
}

bool move_under_way(void) {
    return stage != IDLE;
}

bool move_switching(void) {
    return stage == GRIP || stage == RELEASE;
}

void move_abandon(void) {
    if (stage == IDLE || stage == RELEASE) {
        return;
    }
    if (stage < GRIP || stage > RELEASE) {
        finish();
    } else if (last_quarter != first_quarter) {
        last_quarter = first_quarter;
        if (stage == RAISE) {
            lift_aim(false);
            stage = SET_DOWN;
        } else if (stage != GRIP) {
            axis_halt(AXIS_TURN);
            lift_aim(true);
            stage = RAISE;
        }
    }
}
