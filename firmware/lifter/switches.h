/* The three home switches, which share one analogue pin. */
#ifndef LIFTER_SWITCHES_H
#define LIFTER_SWITCHES_H

#include "core/hal.h"

/* The three home switches share a pin. They are closed and in series, and each one that opens adds
 * its own resistor, so the voltage tells which are pressed, and a broken wire reads as 5 V. */
#define SWITCH_PULL_UP_OHMS 4700
#define SWITCH_X_OHMS 1000
#define SWITCH_Y_OHMS 2000
#define SWITCH_TURN_OHMS 3900

void switches_tick(void);
/* A bit for each axis. */
uint8_t switches_pressed(void);
bool switches_broken(void);

#endif
