#include "rover/sighting.h"

#include "rover/pose.h"

#define FARTHEST_MM 500.0f /* half of the largest square */
#define MOST_TURNED_RAD (45 * DEGREE)
#define SHOVED_MM 15.0f
#define SHOVED_RAD (8 * DEGREE)

/* Variances. The camera errs by about 3 mm and 0.3 degrees. */
#define CAMERA_MM2 9.0f
#define CAMERA_RAD2 0.00003f
/* Of one move on a floor where the tyres slip by 2 %, which is far more than on paper. */
#define SLIPPED_MM2 3.0f
#define SLIPPED_RAD2 0.0006f

enum { AXES = STATES - ALONG };

static enum { UNSEEN, SPREAD_DUE, HEADING_DUE, PLACE_DUE, SEEN } stage;
static float seen[AXES]; /* in the order of the states */

static float camera_variance(State state) {
    return state == HEADING ? CAMERA_RAD2 : CAMERA_MM2;
}

bool sighting_take(const MsgSighted *sighted) {
    const float now[AXES] = {sighted->ahead_dmm * 0.1f, sighted->left_dmm * 0.1f,
                             sighted->turned_mrad * 0.001f};
    if ((stage != UNSEEN && stage != SEEN) || magnitude(now[0]) > FARTHEST_MM ||
        magnitude(now[1]) > FARTHEST_MM || magnitude(now[2]) > MOST_TURNED_RAD) {
        return false;
    }
    for (uint8_t axis = 0; axis < AXES; axis++) {
        /* A second look at one place has the same error as the first. Only a change is news, and
         * since the wheels have not turned, that was a shove. */
        if (stage == SEEN) {
            estimate[ALONG + axis] += now[axis] - seen[axis];
        }
        seen[axis] = now[axis];
    }
    if (stage == UNSEEN) {
        stage = SPREAD_DUE;
    }
    return true;
}

static bool surprising(void) {
    for (State state = ALONG; state < STATES; state++) {
        float error = seen[state - ALONG] - estimate[state];
        if (error * error > SURPRISE_SIGMAS2 * (kalman_variance(state) + camera_variance(state))) {
            return true;
        }
    }
    return false;
}

static void observe(State state) {
    kalman_observe(0, state, state, seen[state - ALONG], camera_variance(state));
}

bool sighting_tick(void) {
    if (stage == SPREAD_DUE) {
        pose_spread();
        kalman_add_noise(ALONG, SLIPPED_MM2);
        kalman_add_noise(ACROSS, SLIPPED_MM2);
        kalman_add_noise(HEADING, SLIPPED_RAD2);
        stage = HEADING_DUE;
    } else if (stage == HEADING_DUE && surprising()) {
        /* It was pushed or held, which says nothing of its measurements. */
        for (State state = ALONG; state < STATES; state++) {
            kalman_set(state, seen[state - ALONG], camera_variance(state));
        }
        stage = SEEN;
    } else if (stage == HEADING_DUE) {
        observe(HEADING);
        stage = PLACE_DUE;
    } else if (stage == PLACE_DUE) {
        observe(ALONG);
        observe(ACROSS);
        pose_bound_measurements();
        stage = SEEN;
    }
    return stage != UNSEEN && stage != SEEN;
}

void sighting_forget(void) {
    stage = UNSEEN;
}

bool sighting_shows_a_shove(void) {
    float off_mm2 = estimate[ALONG] * estimate[ALONG] + estimate[ACROSS] * estimate[ACROSS];
    return stage == SEEN &&
           (off_mm2 > SHOVED_MM * SHOVED_MM || magnitude(estimate[HEADING]) > SHOVED_RAD);
}
