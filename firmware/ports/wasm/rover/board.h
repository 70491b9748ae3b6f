/* The rover's pins, as robodrive/makes/rover/emulator.py shares them. */
#ifndef WASM_ROVER_BOARD_H
#define WASM_ROVER_BOARD_H

#include <stdint.h>

/* The board keeps the size that it has in firmware 1, so that the simulator can run that too. */
#define COIL_CHANGES 250

typedef struct {
    uint16_t floor_left, floor_right, battery_mv;
    uint16_t bumper, button;
    uint16_t light, tone_hz;
    uint16_t coil_count;
    uint8_t coils[COIL_CHANGES]; /* every pattern since the host last emptied it */
    uint16_t floor_rear, gyro_answers;
    int16_t gyro_rate;
} Board;

#endif
