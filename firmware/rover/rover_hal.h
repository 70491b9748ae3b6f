/* What a port does for the rover, beyond core/hal.h. Each port has its own pins. */
#ifndef ROVER_HAL_H
#define ROVER_HAL_H

#include "core/hal.h"

#define STEP_INTERRUPT_HZ 4000
#define GYRO_PER_DEG_PER_S 65.5f /* an MPU-6050 at its range of 500 degrees a second */

/* Called by the port's timer interrupt, while hal_step_timer has it running. */
void rover_step_interrupt(void);
/* It is stopped at boot. */
void hal_step_timer(bool running);

/* Bits 0-3 are PIN_LEFT_IN1-4 and bits 4-7 are PIN_RIGHT_IN1-4; a set bit powers its coil.
 * Called from the step interrupt, or while that is stopped. */
void hal_coils(uint8_t pattern);

/* The level of a floor sensor's pin, from 0 to 1023. All are sampled afresh for every tick, within
 * a millisecond of each other, and always equally long before it. */
uint16_t hal_floor_left(void);
uint16_t hal_floor_right(void);
uint16_t hal_floor_rear(void);
/* The gyro's rate of turn to the left, afresh for every tick. False if it did not answer. */
bool hal_gyro(int16_t *rate);
/* The pack's voltage, at most a tenth of a second old, and valid from the first tick. */
uint16_t hal_battery_mv(void);

/* True while closed. The core debounces them. */
bool hal_bumper(void);
bool hal_button(void);

void hal_light(bool on);
/* A square wave of 100-4000 Hz on the buzzer, or silence (pin low) for 0. Called on changes only.
 */
void hal_tone(uint16_t frequency_hz);

#endif
