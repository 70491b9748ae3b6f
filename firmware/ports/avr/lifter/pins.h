/* The lifter's wiring, as Arduino Uno pin numbers: D0-D13 are 0-13, A0-A5 are 14-19.
 * D2-D8 are fixed by the CNC shield (V3). The comments give the shield's labels. */
#ifndef LIFTER_PINS_H
#define LIFTER_PINS_H

#define PIN_X_STEP 2
#define PIN_Y_STEP 3
#define PIN_TURN_STEP 4 /* the Z socket */
#define PIN_X_DIR 5
#define PIN_Y_DIR 6
#define PIN_TURN_DIR 7
#define PIN_MOTORS_OFF 8 /* EN; low powers the motors */
#define PIN_MAGNET_1 9   /* X+ */
#define PIN_SERVO 10     /* Y+ */
#define PIN_MAGNET_2 11  /* Z+ */
#define PIN_MAGNET_3 12  /* SpnEn */
#define PIN_RUN 13       /* SpnDir; high while the emergency stop is out and its wire is whole */
#define PIN_DISK_1 14    /* Abort */
#define PIN_DISK_2 15    /* Hold */
#define PIN_DISK_3 16    /* Resume */
#define PIN_DISK_4 17    /* CoolEn */
#define PIN_SWITCHES 18  /* SDA; analogue */
#define PIN_MAGNET_4 19  /* SCL */

#endif
