/* Writing Lua source. Numbers and times read back as the very same. */
#ifndef OH_API_RECORDING_LUA_TEXT_H
#define OH_API_RECORDING_LUA_TEXT_H

#include "api/recording/inputs.h"

/* A quoted string. A binary one is kept to ASCII, and goes over several lines. */
void oh_lua_write_bytes(oh_text *out, const char *bytes, size_t size, bool binary);
void oh_lua_write_text(oh_text *out, const char *text);
/* Whether it can follow a dot. */
bool oh_lua_is_word(const char *name);
void oh_lua_write_number(oh_text *out, double number);
void oh_lua_write_time(oh_text *out, oh_time time);
void oh_lua_write_unit(oh_text *out, uint64_t id);
/* For arguments that oh_datum_read() found in this world, before the call is made. */
void oh_lua_write_call(const oh_world *world, oh_text *out, const oh_input *input, const oh_argument *arguments);

#endif
