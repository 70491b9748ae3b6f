/* The lifter's pins, as robodrive/makes/lifter/emulator.py shares them. */
#ifndef WASM_LIFTER_BOARD_H
#define WASM_LIFTER_BOARD_H

#include "lifter/lifter_hal.h"

#define SAMPLES_PER_TICK (SAMPLE_HZ / TICK_HZ)

typedef struct {
    uint16_t disks[DISKS][SAMPLES_PER_TICK];
    uint16_t switches, emergency_stop;
    int16_t steps[3]; /* in the last tick; positive with DIR high */
    uint16_t motors, servo_us, magnets;
} Board;

#endif
