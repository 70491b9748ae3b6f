#include "ports/avr/rover/mpu6050.h"

#include <avr/interrupt.h>
#include <util/atomic.h>
#include <util/delay.h>
#include <util/twi.h>

#include "ports/avr/gpio.h"
#include "ports/avr/rover/pins.h"
#include "rover/rover_hal.h"

#define BUS_HZ 100000UL
#define ADDRESS (0x68 << 1)
#define GO (_BV(TWINT) | _BV(TWEN) | _BV(TWIE))

/* A dip in its power puts it to sleep, where it reads 0. This many zeros in a row wake it. */
#define ASLEEP_AFTER 10

/* The bytes to send. Each address begins a transfer, and no other byte equals one. */
// clang-format off
static const uint8_t script[] IN_FLASH = {
    ADDRESS, 0x6B, 0x01,       /* PWR_MGMT_1: awake, on the gyro's own clock */
    ADDRESS, 0x1A, 0x03, 0x08, /* CONFIG and GYRO_CONFIG: a 42 Hz filter, 500 degrees a second */
    ADDRESS, 0x47,             /* GYRO_ZOUT */
    ADDRESS | TW_READ,
};
// clang-format on
#define READING_STARTS_AT (sizeof script - 3)

static uint8_t next, high_byte, zeros;
static volatile bool busy, answered;
static volatile int16_t latest;

/* A reset or noise in a reading can leave the gyro holding SDA low, until it is clocked free. */
static void free_the_bus(void) {
    for (uint8_t pulse = 0; pulse < 9; pulse++) {
        gpio_make_output(PIN_GYRO_SCL, false);
        _delay_us(5);
        GPIO_REGISTER(DDR, PIN_GYRO_SCL) &= (uint8_t)~GPIO_MASK(PIN_GYRO_SCL);
        gpio_pull_up(PIN_GYRO_SCL);
        _delay_us(5);
    }
}

void mpu6050_start(void) {
    gpio_pull_up(PIN_GYRO_SDA);
    free_the_bus();
    TWBR = (F_CPU / BUS_HZ - 16) / 2;
}

void mpu6050_sample(void) {
    if (busy) { /* The bus is stuck. */
        TWCR = 0;
        free_the_bus();
        answered = false;
    }
    next = answered && zeros < ASLEEP_AFTER ? READING_STARTS_AT : 0;
    if (next == 0) {
        zeros = 0;
    }
    busy = true;
    TWCR = GO | _BV(TWSTA);
}

static void finish(bool well) {
    answered = well;
    busy = false;
    TWCR = _BV(TWINT) | _BV(TWEN) | _BV(TWSTO);
}

static void send_next(void) {
    TWDR = flash_byte(&script[next++]);
    TWCR = GO;
}

ISR(TWI_vect) {
    switch (TW_STATUS) {
    case TW_START:
    case TW_REP_START:
        send_next();
        break;
    case TW_MT_SLA_ACK:
    case TW_MT_DATA_ACK:
        if ((flash_byte(&script[next]) & ~TW_READ) == ADDRESS) {
            TWCR = GO | _BV(TWSTA);
        } else {
            send_next();
        }
        break;
    case TW_MR_SLA_ACK:
        TWCR = GO | _BV(TWEA);
        break;
    case TW_MR_DATA_ACK:
        high_byte = TWDR;
        TWCR = GO;
        break;
    case TW_MR_DATA_NACK:
        latest = (int16_t)((uint16_t)high_byte << 8 | TWDR);
        zeros = latest ? 0 : zeros + 1;
        finish(true);
        break;
    default:
        finish(false);
    }
}

bool hal_gyro(int16_t *rate) {
    ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
        *rate = latest;
    }
    return answered;
}
