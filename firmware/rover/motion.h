/* One move at a time. Drives and turns steer by the pose, so no error is carried to the next. */
#ifndef ROVER_MOTION_H
#define ROVER_MOTION_H

#include "rover/messages.h"
#include <stdbool.h>

void motion_drive(int8_t squares, float square_mm, float line_mm);
void motion_spin(int8_t quarter_turns);
/* Turn to a heading, and go on measuring from the same facing. */
void motion_twist(float heading_rad);
void motion_wheels(const MsgTurnWheels *command);
/* Before the drive or spin that has just been begun, go back to the middle of the square. */
void motion_recentre_first(void);

/* Counts the steps made, and sets the motors' speeds. Unless `go`, it brakes and waits. */
void motion_tick(bool go);
/* Stop dead and drop the move, after which the pose is unknown. */
void motion_abort(void);

bool motion_busy(void);
bool motion_rolling(void);
bool motion_reversing(void);
/* How many squares from its start the drive under way has come, to the nearest. */
int8_t motion_squares_driven(void);

#endif
