#ifndef OH_LUA_UNDO_H
#define OH_LUA_UNDO_H

#include "lua/vm.h"

/* Starts an empty record. */
void oh_lua_undo_begin(lua_State *lua);
/* Adds all that the value on top of the stack can reach to the record, if there is one. */
void oh_lua_undo_note(lua_State *lua);
/* Puts all that back as it was, and ends the record. False if there is none, or some of it cannot be put back. */
bool oh_lua_undo(lua_State *lua);

#endif
