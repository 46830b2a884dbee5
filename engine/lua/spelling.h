/* Finds at load the names in Lua functions that would be unknown when they ran. It reports only what it is sure of. */
#ifndef OH_LUA_SPELLING_H
#define OH_LUA_SPELLING_H

#include "lua/bytecode.h"
#include "rules/rules.h"

#include <lua.h>

/* What the rules can reach, kept until the names are declared. */
typedef struct oh_spelling {
    struct oh_spelt {
        const oh_proto *proto;
        const char *path;
        bool is_rule; /* So its parameters are an instance, or a unit, and an event. */
        struct oh_spelt *next;
    } * functions;
    bool own_methods[OH_WORD_COUNT]; /* A table of the scripts' has a function with this word's name. */
    oh_place place;                  /* Of the global that is being looked up. */
} oh_spelling;

/* For the function on top of the stack, whose globals it checks at once. `proto` must last as long as the load. */
void oh_spelling_add_function(lua_State *lua, const oh_proto *proto);
/* For the key and the value on top of the stack. */
void oh_spelling_add_entry(lua_State *lua);
void oh_spelling_check(oh_spelling *spelling, const oh_rules *rules, oh_arena *arena, oh_report *report);

#endif
