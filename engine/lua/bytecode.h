/* Reading Lua 5.4's bytecode, for routines and for the mistakes that show nowhere else. It reads only what lua_dump()
 * just wrote. */
#ifndef OH_LUA_BYTECODE_H
#define OH_LUA_BYTECODE_H

#include "core/report.h"

typedef struct oh_constant {
    enum {
        OH_CONSTANT_NIL,
        OH_CONSTANT_BOOLEAN,
        OH_CONSTANT_INTEGER,
        OH_CONSTANT_FLOAT,
        OH_CONSTANT_TEXT,
        OH_CONSTANT_BYTES /* A string with a zero in it. */
    } kind;
    double number;
    const char *text; /* NULL unless it is a string. */
} oh_constant;

typedef struct oh_proto {
    uint32_t parameter_count, register_count;
    uint32_t code_count, constant_count, upvalue_count, child_count;
    uint32_t code_offset; /* In the dump. */
    uint32_t *code;       /* With an OP_POW wherever powers.c redirected one. */
    int32_t *lines;
    oh_constant *constants;
    struct oh_upvalue {
        const char *name;
        uint8_t index;
        bool is_local; /* Of the function around it; otherwise one of that one's upvalues. */
    } * upvalues;
    struct oh_proto *children;
    uint64_t fingerprint; /* Of what it does, not of where it stands. */
} oh_proto;

/* NULL when memory ran out. */
const oh_proto *oh_proto_read(const char *dump, oh_arena *arena);
/* Reports each `and`, `or`, `not`, `if` and `==` in a file that is sure to meet a stand-in. */
void oh_proto_check_stand_ins(const oh_proto *file, const char *path, oh_arena *arena, oh_report *report);
/* Reports each assignment to a variable that outlives a call of this function. */
void oh_proto_check_writes(const oh_proto *function, const char *path, oh_report *report);

#endif
