/* The rover as the core sees it: its commands, its queries, and the reasons for which it stops. */
#include "core/commands.h"
#include "core/device.h"
#include "rover/gestures.h"
#include "rover/gyro.h"
#include "rover/inputs.h"
#include "rover/lines.h"
#include "rover/motion.h"
#include "rover/pose.h"
#include "rover/sighting.h"
#include "rover/watch.h"

#define SMALLEST_SQUARE_DMM 100
#define SLOWEST_STEPS_PER_S 50
#define LOWEST_HZ 100
#define HIGHEST_HZ 4000

static uint8_t presses_at_start[SWITCHES];
static bool playing; /* a game's command is running, not the workshop's */

static void forgive(Switch which) {
    presses_at_start[which] = inputs.presses[which];
}

void device_reset(void) {
    motion_abort();
    pose_reset();
    sighting_forget();
    lines_reset();
    watch_reset();
    forgive(BUTTON);
}

static void undo_any_shove(void) {
    if (sighting_shows_a_shove()) {
        motion_recentre_first();
    }
}

static bool drive(const MsgDriveSquares *command) {
    if (command->square_dmm < SMALLEST_SQUARE_DMM || command->line_dmm > command->square_dmm / 2) {
        return false;
    }
    motion_drive(command->squares, command->square_dmm / 10.0f, command->line_dmm / 10.0f);
    undo_any_shove();
    return true;
}

static bool spin(const MsgSpinQuarters *command) {
    if (command->quarter_turns < -2 || command->quarter_turns > 2) {
        return false;
    }
    motion_spin(command->quarter_turns);
    undo_any_shove();
    return true;
}

static bool turn_wheels(const MsgTurnWheels *command) {
    if (command->steps_per_s < SLOWEST_STEPS_PER_S || command->steps_per_s > TRIAL_STEPS_PER_S) {
        return false;
    }
    inputs_reset_extremes();
    watch_give_up();
    motion_wheels(command);
    return true;
}

static bool give_signal(const MsgSignal *command) {
    if (command->tone_hz && (command->tone_hz < LOWEST_HZ || command->tone_hz > HIGHEST_HZ)) {
        return false;
    }
    gestures_signal(command);
    return true;
}

static bool place(const MsgPlaced *command) {
    if (command->facing >= FACINGS) {
        return false;
    }
    pose_forget();
    sighting_forget();
    lines_forgive();
    watch_place(command);
    return true;
}

bool device_start(uint8_t kind, const void *body) {
    forgive(BUMPER);
    /* In a game, a press between two moves stops the next. The workshop asks for presses. */
    playing = kind != KIND_TURN_WHEELS && kind != KIND_SIGNAL && kind != KIND_PLACED;
    if (!playing) {
        forgive(BUTTON);
    }
    switch (kind) {
    case KIND_DRIVE_SQUARES:
        return drive(body);
    case KIND_SPIN_QUARTERS:
        return spin(body);
    case KIND_PLAY_TUNE:
        return gestures_play(((const MsgPlayTune *)body)->tune);
    case KIND_TURN_WHEELS:
        return turn_wheels(body);
    case KIND_SIGNAL:
        return give_signal(body);
    case KIND_PLACED:
        return place(body);
    default:
        return false;
    }
}

static bool newly_pressed(Switch which) {
    return inputs.presses[which] != presses_at_start[which];
}

/* Why the wheels must not turn, or 0. The rover may back away from what it has hit. */
static uint8_t danger(void) {
    if (newly_pressed(BUMPER) || (inputs.closed[BUMPER] && !motion_reversing())) {
        return FAULT_BUMPED;
    }
    if (newly_pressed(BUTTON) || inputs.closed[BUTTON]) {
        return FAULT_BUTTON;
    }
    return inputs.battery_flat ? FAULT_BATTERY_FLAT : 0;
}

bool device_tick(Pace pace) {
    inputs_tick();
    if (motion_busy()) {
        sighting_forget();
    }
    uint8_t fault = motion_busy() ? danger() : playing && newly_pressed(BUTTON) ? FAULT_BUTTON : 0;
    if (fault) {
        commands_fail(fault, motion_squares_driven());
        motion_abort();
        pace = PACE_STOP;
    }
    motion_tick(pace == PACE_GO);
    if (playing && pace < PACE_STOP && watch_objects()) {
        motion_abort();
        pace = PACE_STOP;
    }
    if (pace >= PACE_STOP) {
        forgive(BUTTON);
        watch_halt();
        gestures_abort();
        if (!motion_rolling()) {
            motion_abort();
        }
    }
    bool gesturing = gestures_tick(pace == PACE_GO);
    bool sighting = sighting_tick();
    bool busy = gesturing || sighting || motion_busy() || watch_settling();
    playing = playing && busy;
    return busy;
}

static void report_learned(MsgLearned *learned) {
    for (uint8_t state = 0; state < MEASUREMENTS; state++) {
        learned->values[state] =
            (int16_t)(estimate[state] * 100 + (estimate[state] < 0 ? -0.5f : 0.5f));
    }
    lines_report(learned);
}

static void report_senses(MsgSenses *senses) {
    senses->fitted = watch_fitted();
    senses->turned_mrad = gyro_turned_mrad();
    inputs_report_rear(senses);
}

static bool heed(const MsgSighted *sighted) {
    if (playing || motion_busy() || watch_settling() || !sighting_take(sighted)) {
        return false;
    }
    watch_sighted();
    return true;
}

uint8_t device_answer(uint8_t kind, const void *body, void *reply) {
    switch (kind) {
    case KIND_READ_INPUTS:
        inputs_report(reply);
        return sizeof(MsgInputs);
    case KIND_NOTE_LANDING:
        ((MsgNoted *)reply)->doubt = watch_note_landing();
        return sizeof(MsgNoted);
    case KIND_READ_WHEREABOUTS:
        watch_report(reply);
        return sizeof(MsgWhereabouts);
    case KIND_SIGHTED:
        ((MsgHeeded *)reply)->taken = heed(body);
        return sizeof(MsgHeeded);
    case KIND_READ_SENSES:
        report_senses(reply);
        return sizeof(MsgSenses);
    default:
        report_learned(reply);
        return sizeof(MsgLearned);
    }
}

uint8_t device_doubts(void) {
    return lines_missed();
}

uint8_t device_battery_percent(void) {
    return inputs_battery_percent();
}
