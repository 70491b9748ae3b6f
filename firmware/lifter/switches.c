#include "lifter/switches.h"

#include "lifter/lifter_hal.h"

#define OHMS(set)                                                                                  \
    (((set) & 1) * 1L * SWITCH_X_OHMS + ((set) >> 1 & 1) * 1L * SWITCH_Y_OHMS +                    \
     ((set) >> 2) * 1L * SWITCH_TURN_OHMS)
#define LEVEL(set) (1024 * OHMS(set) / (OHMS(set) + SWITCH_PULL_UP_OHMS))
#define ABOVE(set) ((LEVEL(set) + LEVEL(set + 1)) / 2)
#define BROKEN 8

static const uint16_t tops[BROKEN] = {
    ABOVE(0), ABOVE(1), ABOVE(2), ABOVE(3), ABOVE(4), ABOVE(5), ABOVE(6), (LEVEL(7) + 1023) / 2,
};
static uint8_t latest, steady;

void switches_tick(void) {
    uint16_t level = hal_switches();
    uint8_t set = 0;
    while (set < BROKEN && level > tops[set]) {
        set++;
    }
    /* A sample taken as a contact opens can be any level between two real ones. */
    if (set == latest) {
        steady = set;
    }
    latest = set;
}

uint8_t switches_pressed(void) {
    return steady % BROKEN;
}

bool switches_broken(void) {
    return steady == BROKEN;
}
