/* The lifter on an Arduino Uno. Timer2 makes steps, and Timer1 makes the servo's pulses. */
#include "ports/avr/board.h"

#include <avr/interrupt.h>
#include <util/atomic.h>
#include <util/delay.h>

#include "lifter/lifter_hal.h"
#include "ports/avr/gpio.h"
#include "ports/avr/lifter/pins.h"

#define STEP_PULSE_US 2 /* enough for the slowest of the usual drivers */
#define SERVO_PERIOD_US 20000U
#define SERVO_COUNTS_PER_US (F_CPU / 8 / 1000000)

_Static_assert(PIN_SERVO == 10, "the servo needs Timer1's output B");
_Static_assert(PIN_DISK_2 == PIN_DISK_1 + 1 && PIN_DISK_3 == PIN_DISK_1 + 2 &&
                   PIN_DISK_4 == PIN_DISK_1 + 3 && PIN_SWITCHES == PIN_DISK_1 + DISKS,
               "the analogue pins are sampled in a run");
_Static_assert(SAMPLE_HZ == 1000, "samples follow the millisecond clock");

static volatile uint16_t switches;

void board_start(void) {
    gpio_make_output(PIN_MOTORS_OFF, true);
    gpio_make_output(PIN_MAGNET_1, false);
    gpio_make_output(PIN_MAGNET_2, false);
    gpio_make_output(PIN_MAGNET_3, false);
    gpio_make_output(PIN_MAGNET_4, false);
    gpio_make_output(PIN_X_STEP, false);
    gpio_make_output(PIN_Y_STEP, false);
    gpio_make_output(PIN_TURN_STEP, false);
    gpio_make_output(PIN_X_DIR, false);
    gpio_make_output(PIN_Y_DIR, false);
    gpio_make_output(PIN_TURN_DIR, false);
    gpio_make_output(PIN_SERVO, false);
    DIDR0 = GPIO_MASK(PIN_DISK_1) | GPIO_MASK(PIN_DISK_2) | GPIO_MASK(PIN_DISK_3) |
            GPIO_MASK(PIN_DISK_4) | GPIO_MASK(PIN_SWITCHES);
}

void board_millisecond(uint8_t phase_ms) {
    (void)phase_ms;
    gpio_sample(PIN_DISK_1);
}

ISR(ADC_vect) {
    static uint16_t levels[DISKS];
    uint8_t index = (ADMUX & 0x0F) - (PIN_DISK_1 - FIRST_ANALOGUE_PIN);
    if (index < DISKS) {
        levels[index] = ADC;
        gpio_sample(PIN_DISK_1 + index + 1);
    } else {
        switches = ADC;
        lifter_sample_interrupt(levels);
    }
}

uint16_t hal_switches(void) {
    uint16_t level = 0;
    ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
        level = switches;
    }
    return level;
}

bool hal_emergency_stop(void) {
    return !gpio_read(PIN_RUN);
}

ISR(TIMER2_COMPA_vect) {
    lifter_step_interrupt();
}

void hal_step_timer(bool running) {
    if (!running) {
        TIMSK2 = 0;
        TCCR2B = 0;
    } else if (TIMSK2 == 0) {
        TCCR2A = _BV(WGM21);
        OCR2A = F_CPU / 8 / STEP_INTERRUPT_HZ - 1;
        TCNT2 = 0;
        TCCR2B = _BV(CS21);
        TIFR2 = _BV(OCF2A);
        TIMSK2 = _BV(OCIE2A);
    }
}

void hal_step(uint8_t axes) {
    gpio_write(PIN_X_STEP, axes & 1);
    gpio_write(PIN_Y_STEP, axes & 2);
    gpio_write(PIN_TURN_STEP, axes & 4);
    _delay_us(STEP_PULSE_US);
    gpio_write(PIN_X_STEP, false);
    gpio_write(PIN_Y_STEP, false);
    gpio_write(PIN_TURN_STEP, false);
}

void hal_directions(uint8_t axes) {
    gpio_write(PIN_X_DIR, axes & 1);
    gpio_write(PIN_Y_DIR, axes & 2);
    gpio_write(PIN_TURN_DIR, axes & 4);
}

void hal_motors(bool powered) {
    gpio_write(PIN_MOTORS_OFF, !powered);
}

void hal_magnets(uint8_t channels) {
    gpio_write(PIN_MAGNET_1, channels & 1);
    gpio_write(PIN_MAGNET_2, channels & 2);
    gpio_write(PIN_MAGNET_3, channels & 4);
    gpio_write(PIN_MAGNET_4, channels & 8);
}

/* Fast PWM up to ICR1, so the pulses have no jitter, and a new width waits for the next one. */
void hal_servo_us(uint16_t width_us) {
    OCR1B = width_us * SERVO_COUNTS_PER_US - 1;
    if (TCCR1B == 0) {
        ICR1 = SERVO_PERIOD_US * SERVO_COUNTS_PER_US - 1;
        TCCR1A = _BV(COM1B1) | _BV(WGM11);
        TCCR1B = _BV(WGM13) | _BV(WGM12) | _BV(CS11);
    }
}
