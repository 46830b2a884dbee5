#ifndef OH_LUA_GUESTS_H
#define OH_LUA_GUESTS_H

#include "lua/vm.h"

/* With no guest yet. NULL when memory ran out. */
oh_rules *oh_guest_rules_create(const oh_rules *host);
/* Adds one of the host's files to a guest's VM, and returns its index there. OH_NONE if there is no such file. */
uint32_t oh_lua_borrow_file(lua_State *lua, const char *shown);

#endif
