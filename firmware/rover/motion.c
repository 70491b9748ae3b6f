#include "rover/motion.h"

#include "core/commands.h"
#include "core/settings.h"
#include "rover/geometry.h"
#include "rover/lines.h"
#include "rover/pose.h"
#include "rover/steppers.h"
#include "rover/watch.h"

/* Speeds are in half-steps a second, and their changes are for one tick. */
#define START_SPEED 300 /* a loaded motor can start and stop at this without a ramp */
#define SPEED_UP 60
#define BRAKE 150
#define APPROACH_PER_S 15 /* the speed above START_SPEED for each step still to go */

#define STRAIGHTEN_MM 20.0f /* the end of a drive is for facing the right way */
#define NEAREST_AIM_MM 40.0f
#define FARTHEST_AIM_MM 200.0f
#define STEEPEST_RAD 0.2f
#define STEER_PER_RAD 4.0f
#define HARDEST_STEER 0.35f /* the share of the speed that one wheel gains and the other loses */

/* Stopped before it has come this far, it still counts as standing where it began. */
#define SET_OUT_MM 10.0f
#define SET_OUT_RAD (6 * DEGREE)

#define CENTRED_MM 8.0f /* nearer the middle than this, going back to it is only a turn */

static enum { IDLE, DRIVE, TURN, WHEELS } move;
static int8_t way; /* 1 for forwards or to the left, or else -1 */
static uint16_t speed, top_speed;

static struct {
    uint8_t squares, lines_left; /* the pose's origin moves on a square at each line */
    float square_mm;
} drive;
static struct {
    float heading_rad;
    int8_t quarter_turns;
} turn;
static struct {
    int16_t steps_left[SIDES];
    float shares[SIDES]; /* of the speed */
} wheels;
/* The way back to the middle of the square: line up with it, roll to it, and face the front. */
static struct {
    enum { CENTRED, AIMING, ROLLING, SQUARING } leg;
    int8_t way;
    float heading_rad;
} back;

static void begin(uint8_t kind, bool positive) {
    move = kind;
    way = positive ? 1 : -1;
    top_speed = (uint16_t)settings_value(SETTING_TOP_SPEED);
}

static void end(void) {
    steppers_halt();
    move = IDLE;
    back.leg = CENTRED;
    speed = 0;
}

void motion_drive(int8_t squares, float square_mm, float line_mm) {
    begin(DRIVE, squares > 0);
    drive.squares = drive.lines_left = (uint8_t)(squares * way);
    drive.square_mm = square_mm;
    lines_begin(way, square_mm, line_mm, watch_senses());
}

void motion_twist(float heading_rad) {
    begin(TURN, heading_rad > estimate[HEADING]);
    turn.heading_rad = heading_rad;
    turn.quarter_turns = 0;
    pose_turn_frame(0); /* so that the way here is not taken for part of the turn */
}

void motion_spin(int8_t quarter_turns) {
    motion_twist(quarter_turns * (PI / 2));
    turn.quarter_turns = quarter_turns;
}

static float most_steps_left(void) {
    float left = magnitude(wheels.steps_left[LEFT]);
    float right = magnitude(wheels.steps_left[RIGHT]);
    return left > right ? left : right;
}

void motion_wheels(const MsgTurnWheels *command) {
    begin(WHEELS, command->left_steps > 0 || command->right_steps > 0);
    top_speed = command->steps_per_s;
    wheels.steps_left[LEFT] = command->left_steps;
    wheels.steps_left[RIGHT] = command->right_steps;
    for (Side side = LEFT; side < SIDES; side++) {
        wheels.shares[side] = (magnitude(wheels.steps_left[side]) + 1) / (most_steps_left() + 1);
    }
}

static void begin_leg(uint8_t leg) {
    steppers_halt();
    speed = 0;
    back.leg = leg;
    back.heading_rad = leg == AIMING ? pose_bearing_rad() : 0;
    float to_go = leg == ROLLING ? pose_middle_ahead_mm() : back.heading_rad - estimate[HEADING];
    back.way = to_go > 0 ? 1 : -1;
}

void motion_recentre_first(void) {
    bool near = magnitude(estimate[ALONG]) < CENTRED_MM && magnitude(estimate[ACROSS]) < CENTRED_MM;
    begin_leg(near ? SQUARING : AIMING);
    watch_set_out();
}

void motion_abort(void) {
    if (move != IDLE) {
        end();
        pose_forget();
    }
}

static void ramp(float steps_left, bool go) {
    if (go) {
        float wanted = speed ? speed + SPEED_UP : START_SPEED;
        float approach = START_SPEED + APPROACH_PER_S * steps_left;
        speed = (uint16_t)clamped(wanted < approach ? wanted : approach, 0, top_speed);
    } else {
        speed = speed > START_SPEED ? speed - BRAKE : 0;
    }
}

static void run(Side side, float steps, float share) {
    if (speed) {
        int8_t bounded = (int8_t)clamped(steps, -STEPS_AHEAD, STEPS_AHEAD);
        steppers_run(side, bounded, (uint16_t)(speed * share) + 1);
    } else {
        steppers_halt();
    }
}

static float drive_left_mm(void) {
    return drive.lines_left * drive.square_mm - way * estimate[ALONG];
}

/* Aim for the middle of the row, a little short of the drive's end. Positive is to the left. */
static float steering(float left_mm) {
    float wanted_rad = 0;
    if (left_mm > STRAIGHTEN_MM) {
        float aim_mm = clamped(left_mm - STRAIGHTEN_MM, NEAREST_AIM_MM, FARTHEST_AIM_MM);
        wanted_rad = clamped(-way * estimate[ACROSS] / aim_mm, -STEEPEST_RAD, STEEPEST_RAD);
    }
    return clamped((wanted_rad - estimate[HEADING]) * STEER_PER_RAD, -HARDEST_STEER, HARDEST_STEER);
}

static void drive_tick(bool go) {
    LineState line = drive.lines_left ? lines_watch(drive_left_mm() < 1) : LINE_AHEAD;
    if (line == LINE_LOST) {
        watch_doubt(DOUBT_NO_LINE);
        commands_fail(FAULT_LOST, motion_squares_driven());
    } else if (line == LINE_UNSEEN && watch_is_on()) {
        watch_doubt(DOUBT_NO_LINE);
    } else if (line != LINE_AHEAD) {
        estimate[ALONG] -= way * drive.square_mm;
        drive.lines_left--;
        lines_expect();
    }
    if (magnitude(estimate[ALONG]) > SET_OUT_MM) {
        watch_set_out();
    }
    float left_mm = drive_left_mm();
    float steps = left_mm > 0 ? left_mm / NOMINAL_MM_PER_STEP : 0;
    if (steps < 1 && !drive.lines_left) {
        end();
        watch_arrived(way * drive.squares, 0);
        return;
    }
    float steer = way * steering(left_mm);
    float outer = 1 + magnitude(steer);
    ramp(steps, go);
    run(LEFT, way * steps, (1 - steer) / outer);
    run(RIGHT, way * steps, (1 + steer) / outer);
}

static float steps_to_face(float heading_rad) {
    return (heading_rad - estimate[HEADING]) * (TRACK_MM / 2.0f / NOMINAL_MM_PER_STEP);
}

static void turn_tick(bool go) {
    float steps = way * steps_to_face(turn.heading_rad);
    if (steps < 1) {
        end();
        pose_turn_frame(turn.quarter_turns);
        watch_arrived(0, turn.quarter_turns);
        return;
    }
    if (turn.quarter_turns && magnitude(estimate[HEADING]) > SET_OUT_RAD) {
        watch_set_out();
    }
    ramp(steps, go);
    run(LEFT, -way * steps, 1);
    run(RIGHT, way * steps, 1);
}

static void back_tick(bool go) {
    bool rolling = back.leg == ROLLING;
    float steps =
        rolling ? pose_middle_ahead_mm() / NOMINAL_MM_PER_STEP : steps_to_face(back.heading_rad);
    if (back.way * steps >= 1) {
        ramp(back.way * steps, go);
        run(LEFT, rolling ? steps : -steps, 1);
        run(RIGHT, steps, 1);
    } else if (back.leg != SQUARING) {
        begin_leg(back.leg + 1);
    } else {
        begin_leg(CENTRED);
        pose_loosen(); /* pose_spread knows only of moves along the row, and turns on the spot */
        if (move == DRIVE) {
            lines_expect();
        }
    }
}

static void wheels_tick(const int8_t taken[SIDES], bool go) {
    wheels.steps_left[LEFT] -= taken[LEFT];
    wheels.steps_left[RIGHT] -= taken[RIGHT];
    pose_forget();
    if (most_steps_left() == 0) {
        end();
        return;
    }
    ramp(most_steps_left(), go);
    for (Side side = LEFT; side < SIDES; side++) {
        run(side, wheels.steps_left[side], wheels.shares[side]);
    }
}

void motion_tick(bool go) {
    const int8_t taken[SIDES] = {steppers_taken(LEFT), steppers_taken(RIGHT)};
    bool stepped = taken[LEFT] || taken[RIGHT];
    watch_tick(stepped, stepped ? pose_roll(taken) : 0);
    if (back.leg != CENTRED) {
        back_tick(go);
    } else if (move == DRIVE) {
        drive_tick(go);
    } else if (move == TURN) {
        turn_tick(go);
    } else if (move == WHEELS) {
        wheels_tick(taken, go);
    }
    steppers_tick();
}

bool motion_busy(void) {
    return move != IDLE;
}

bool motion_rolling(void) {
    return speed > 0;
}

bool motion_reversing(void) {
    return (move == DRIVE || move == WHEELS) && way < 0 && back.leg == CENTRED;
}

int8_t motion_squares_driven(void) {
    if (move != DRIVE) {
        return 0;
    }
    float squares = drive.squares - drive_left_mm() / drive.square_mm;
    return way * (int8_t)clamped(squares + 0.5f, 0, INT8_MAX);
}
