/* The rover on an Arduino Nano. Timer1 makes steps, and Timer2 makes tones. */
#include "ports/avr/board.h"

#include <avr/interrupt.h>
#include <util/atomic.h>

#include "ports/avr/gpio.h"
#include "ports/avr/rover/mpu6050.h"
#include "ports/avr/rover/pins.h"
#include "rover/battery.h"
#include "rover/rover_hal.h"

#define IN_ONE_RUN(a, b, c, d)                                                                     \
    ((b) == (a) + 1 && (c) == (a) + 2 && (d) == (a) + 3 && GPIO_BIT(d) == GPIO_BIT(a) + 3)
_Static_assert(IN_ONE_RUN(PIN_LEFT_IN1, PIN_LEFT_IN2, PIN_LEFT_IN3, PIN_LEFT_IN4) &&
                   IN_ONE_RUN(PIN_RIGHT_IN1, PIN_RIGHT_IN2, PIN_RIGHT_IN3, PIN_RIGHT_IN4),
               "each motor needs four neighbouring pins of one port");

static volatile uint16_t floor_left, floor_right, floor_rear, battery;

void board_start(void) {
    gpio_make_output(PIN_LEFT_IN1, false);
    gpio_make_output(PIN_LEFT_IN2, false);
    gpio_make_output(PIN_LEFT_IN3, false);
    gpio_make_output(PIN_LEFT_IN4, false);
    gpio_make_output(PIN_RIGHT_IN1, false);
    gpio_make_output(PIN_RIGHT_IN2, false);
    gpio_make_output(PIN_RIGHT_IN3, false);
    gpio_make_output(PIN_RIGHT_IN4, false);
    gpio_make_output(PIN_BUZZER, false);
    gpio_make_output(PIN_LIGHT, false);
    gpio_pull_up(PIN_BUMPER);
    gpio_pull_up(PIN_BUTTON);
    gpio_pull_up(PIN_FLOOR_REAR);
    DIDR0 = GPIO_MASK(PIN_FLOOR_LEFT) | GPIO_MASK(PIN_FLOOR_RIGHT) | GPIO_MASK(PIN_FLOOR_REAR) |
            GPIO_MASK(PIN_BATTERY);
    mpu6050_start();
}

/* The four samples follow one another, and they and the gyro's are in just before each tick. */
void board_millisecond(uint8_t phase_ms) {
    if (phase_ms == MS_PER_TICK - 2) {
        mpu6050_sample();
    } else if (phase_ms == MS_PER_TICK - 1) {
        gpio_sample(PIN_FLOOR_LEFT);
    }
}

ISR(ADC_vect) {
    switch (FIRST_ANALOGUE_PIN + (ADMUX & 0x0F)) {
    case PIN_FLOOR_LEFT:
        floor_left = ADC;
        gpio_sample(PIN_FLOOR_RIGHT);
        break;
    case PIN_FLOOR_RIGHT:
        floor_right = ADC;
        gpio_sample(PIN_FLOOR_REAR);
        break;
    case PIN_FLOOR_REAR:
        floor_rear = ADC;
        gpio_sample(PIN_BATTERY);
        break;
    default:
        battery = ADC;
    }
}

static uint16_t whole(const volatile uint16_t *sample) {
    uint16_t level = 0;
    ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
        level = *sample;
    }
    return level;
}

uint16_t hal_floor_left(void) {
    return whole(&floor_left);
}

uint16_t hal_floor_right(void) {
    return whole(&floor_right);
}

uint16_t hal_floor_rear(void) {
    return whole(&floor_rear);
}

uint16_t hal_battery_mv(void) {
    return (uint16_t)((uint32_t)whole(&battery) * (ADC_REFERENCE_MV * BATTERY_DIVIDER) / 1024);
}

bool hal_bumper(void) {
    return !gpio_read(PIN_BUMPER);
}

bool hal_button(void) {
    return !gpio_read(PIN_BUTTON);
}

void hal_light(bool on) {
    gpio_write(PIN_LIGHT, on);
}

void hal_coils(uint8_t pattern) {
    gpio_write_four(PIN_LEFT_IN1, pattern);
    gpio_write_four(PIN_RIGHT_IN1, pattern >> 4);
}

ISR(TIMER1_COMPA_vect) {
    rover_step_interrupt();
}

void hal_step_timer(bool running) {
    if (!running) {
        TIMSK1 = 0;
        TCCR1B = 0;
    } else if (TIMSK1 == 0) {
        OCR1A = F_CPU / STEP_INTERRUPT_HZ - 1;
        TCNT1 = 0;
        TCCR1B = _BV(WGM12) | _BV(CS10);
        TIFR1 = _BV(OCF1A);
        TIMSK1 = _BV(OCIE1A);
    }
}

ISR(TIMER2_COMPA_vect) {
    gpio_toggle(PIN_BUZZER);
}

void hal_tone(uint16_t frequency_hz) {
    TIMSK2 = 0;
    TCCR2B = 0;
    gpio_write(PIN_BUZZER, false);
    if (frequency_hz == 0) {
        return;
    }
    /* Timer2's clocks 3 to 6 divide by 32, 64, 128 and 256, and its clock 7 by 1024. */
    uint8_t clock = 3;
    uint16_t counts = (uint16_t)(F_CPU / 32 / 2 / frequency_hz);
    while (counts > 256 && clock < 7) {
        counts /= clock == 6 ? 4 : 2;
        clock++;
    }
    TCCR2A = _BV(WGM21);
    OCR2A = (uint8_t)(counts - 1);
    TCNT2 = 0;
    TCCR2B = clock;
    TIMSK2 = _BV(OCIE2A);
}
