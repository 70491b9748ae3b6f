/* Holds the rover's count of its wheels against what its sensors see.
 *
 * A host says where the rover has been placed, and from then on the watch is on. Whatever disagrees
 * with the count becomes a doubt, which stands until the rover is placed again. A doubt ends the
 * command under way, or else the next one, so that handling a resting rover is no fault in itself.
 *
 * A new session turns the watch off, but it keeps the square and goes on noting doubts. So the next
 * host can ask whether anybody has moved the rover.
 */
#ifndef ROVER_WATCH_H
#define ROVER_WATCH_H

#include "rover/messages.h"
#include <stdbool.h>

#define FACINGS 4 /* east, north, west and south */

void watch_reset(void);
/* The watch comes on once the rover has settled: it stands on the floor, and is still. */
void watch_place(const MsgPlaced *placed);
bool watch_settling(void);
/* The command under way has been dropped. */
void watch_halt(void);
/* It is about to be driven off the grid. */
void watch_give_up(void);

/* `wheels_rad` is the turn that this tick's steps should have made. */
void watch_tick(bool stepped, float wheels_rad);
void watch_set_out(void);
void watch_arrived(int8_t squares, int8_t quarter_turns);
void watch_doubt(uint8_t doubt);
/* The host is about to ask for it to be put back, which takes a lift after this one.
 * Returns the doubt. */
uint8_t watch_note_landing(void);
/* A camera has seen it on its square, so a turn or a slide until now is accounted for. */
void watch_sighted(void);

/* Fails the command under way, and returns true, if the watch is on and a doubt stands. */
bool watch_objects(void);
bool watch_is_on(void);
/* Those that vouch for the rover: none while the watch is off. */
uint8_t watch_senses(void);
/* SENSE_GYRO and SENSE_REAR, if they answer now. */
uint8_t watch_fitted(void);
void watch_report(MsgWhereabouts *report);

#endif
