/* What a camera has seen of the rover at rest, on its way into the pose. */
#ifndef ROVER_SIGHTING_H
#define ROVER_SIGHTING_H

#include "rover/messages.h"
#include <stdbool.h>

/* Call only at rest. False if it is out of range, or the last one is still being taken in. */
bool sighting_take(const MsgSighted *sighted);
/* Takes it in, a part at each tick. True while there is more, and until then no move may start. */
bool sighting_tick(void);
/* The rover has moved or has been put down, so the next sighting is of a new resting place. */
void sighting_forget(void);
/* Whether it was seen here too far out of place to put that right on the way to the next square. */
bool sighting_shows_a_shove(void);

#endif
