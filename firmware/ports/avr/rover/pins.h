/* The rover's wiring, as Arduino Nano pin numbers: D0-D13 are 0-13, A0-A5 are 14-19. */
#ifndef ROVER_PINS_H
#define ROVER_PINS_H

#define PIN_UART_RX 0
#define PIN_UART_TX 1
#define PIN_BUMPER 2 /* closes to ground */
#define PIN_BUTTON 3 /* closes to ground */
#define PIN_LEFT_IN1 4
#define PIN_LEFT_IN2 5
#define PIN_LEFT_IN3 6
#define PIN_LEFT_IN4 7
#define PIN_RIGHT_IN1 8
#define PIN_RIGHT_IN2 9
#define PIN_RIGHT_IN3 10
#define PIN_RIGHT_IN4 11
#define PIN_BUZZER 12      /* passive piezo */
#define PIN_LIGHT 13       /* also the Nano's own LED */
#define PIN_FLOOR_LEFT 14  /* analogue; higher over black */
#define PIN_FLOOR_RIGHT 15 /* analogue; higher over black */
#define PIN_FLOOR_REAR 16  /* analogue; higher over black; pulled up, as it may not be fitted */
#define PIN_BATTERY 17     /* analogue; half of the pack's voltage */
#define PIN_GYRO_SDA 18    /* the chip's own I2C pins */
#define PIN_GYRO_SCL 19

#endif
