/* The instructions of Lua 5.4, as far as they are read here. */
#ifndef OH_LUA_INSTRUCTION_H
#define OH_LUA_INSTRUCTION_H

#include "core/memory.h"

enum {
    OP_MOVE = 0,
    OP_LOADK = 3,
    OP_LOADKX = 4,
    OP_LOADNIL = 8,
    OP_GETUPVAL = 9,
    OP_SETUPVAL = 10,
    OP_GETTABUP = 11,
    OP_GETTABLE = 12,
    OP_GETI = 13,
    OP_GETFIELD = 14,
    OP_SETTABUP = 15,
    OP_SETFIELD = 18,
    OP_NEWTABLE = 19,
    OP_SELF = 20,
    OP_ADDI = 21,
    OP_ADD = 34,
    OP_POW = 38,
    OP_MMBIN = 46,
    OP_UNM = 49,
    OP_NOT = 51,
    OP_LEN = 52,
    OP_CONCAT = 53,
    OP_JMP = 56,
    OP_EQ = 57,
    OP_EQK = 60,
    OP_EQI = 61,
    OP_TEST = 66,
    OP_TESTSET = 67,
    OP_CALL = 68,
    OP_TAILCALL = 69,
    OP_FORLOOP = 73,
    OP_FORPREP = 74,
    OP_TFORPREP = 75,
    OP_TFORLOOP = 77,
    OP_SETLIST = 78,
    OP_CLOSURE = 79,
    OP_VARARG = 80,
    OP_EXTRAARG = 82,
    REGISTERS = 260
};

struct instruction {
    uint32_t op, a, b, c, bx;
    int32_t jump;
};

OH_INLINE struct instruction decode(uint32_t word)
{
    return (struct instruction){word & 0x7f, word >> 7 & 0xff, word >> 16 & 0xff,
                                word >> 24,  word >> 15,       (int32_t)(word >> 7) - 0xffffff};
}

#endif
