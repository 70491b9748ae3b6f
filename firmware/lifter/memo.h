/* The last move and how its nodes lie, which outlasts a reset or a power cut. */
#ifndef LIFTER_MEMO_H
#define LIFTER_MEMO_H

#include "core/hal.h"

typedef struct __attribute__((packed)) {
    uint8_t column, row;
    int8_t quarter_turns;
    uint8_t layout;
    uint8_t fault; /* 0 for none */
    uint8_t place; /* of the fault: counter-clockwise round the block from its south-west square */
    uint16_t serial;
} Memo;

const Memo *memo_last(void);
void memo_keep(const Memo *memo);
void memo_tick(void);

#endif
