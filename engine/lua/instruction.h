/* The instructions of Lua 5.4. */
#ifndef OH_LUA_INSTRUCTION_H
#define OH_LUA_INSTRUCTION_H

#include "core/memory.h"

/* clang-format off */
enum {
    OP_MOVE, OP_LOADI, OP_LOADF, OP_LOADK, OP_LOADKX, OP_LOADFALSE, OP_LFALSESKIP, OP_LOADTRUE, OP_LOADNIL, OP_GETUPVAL,
    OP_SETUPVAL, OP_GETTABUP, OP_GETTABLE, OP_GETI, OP_GETFIELD, OP_SETTABUP, OP_SETTABLE, OP_SETI, OP_SETFIELD,
    OP_NEWTABLE, OP_SELF, OP_ADDI, OP_ADDK, OP_SUBK, OP_MULK, OP_MODK, OP_POWK, OP_DIVK, OP_IDIVK, OP_BANDK, OP_BORK,
    OP_BXORK, OP_SHRI, OP_SHLI, OP_ADD, OP_SUB, OP_MUL, OP_MOD, OP_POW, OP_DIV, OP_IDIV, OP_BAND, OP_BOR, OP_BXOR,
    OP_SHL, OP_SHR, OP_MMBIN, OP_MMBINI, OP_MMBINK, OP_UNM, OP_BNOT, OP_NOT, OP_LEN, OP_CONCAT, OP_CLOSE, OP_TBC,
    OP_JMP, OP_EQ, OP_LT, OP_LE, OP_EQK, OP_EQI, OP_LTI, OP_LEI, OP_GTI, OP_GEI, OP_TEST, OP_TESTSET, OP_CALL,
    OP_TAILCALL, OP_RETURN, OP_RETURN0, OP_RETURN1, OP_FORLOOP, OP_FORPREP, OP_TFORPREP, OP_TFORCALL, OP_TFORLOOP,
    OP_SETLIST, OP_CLOSURE, OP_VARARG, OP_VARARGPREP, OP_EXTRAARG
};
/* clang-format on */

enum {
    REGISTERS = 260,
    C_OFFSET = 127, /* What a signed b or c has added to it. */
    BX_OFFSET = 65535
};

struct instruction {
    uint32_t op, a, b, c, bx;
    int32_t jump;
    bool k;
};

OH_INLINE struct instruction decode(uint32_t word)
{
    return (struct instruction){word & 0x7f,   word >> 7 & 0xff, word >> 16 & 0xff,
                                word >> 24,    word >> 15,       (int32_t)(word >> 7) - 0xffffff,
                                word >> 15 & 1};
}

#endif
