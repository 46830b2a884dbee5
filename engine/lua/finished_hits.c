/* What `damage` returns to a scenario: a plain copy of the hit's fields, which it may keep, and its explanation. */
#include "lua/handles.h"
#include "lua/scenarios.h"

static const char terms_key;

/* One block, with the terms' text after them. */
static void push_explanation(lua_State *lua, oh_explanation explanation)
{
    size_t size = sizeof explanation + explanation.term_count * sizeof(oh_term);
    for (const oh_term *term = explanation.terms;
         explanation.term_count && term < explanation.terms + explanation.term_count; term++)
        size += strlen(term->origin) + strlen(term->stage) + strlen(term->subject) + strlen(term->file) + 4;
    oh_explanation *copy = lua_newuserdatauv(lua, size, 0);
    oh_term *terms = (oh_term *)(copy + 1);
    char *next = (char *)(terms + explanation.term_count);
    *copy = (oh_explanation){explanation.value, terms, explanation.term_count};
    for (uint32_t i = 0; i < explanation.term_count; i++) {
        terms[i] = explanation.terms[i];
        const char **texts[] = {&terms[i].origin, &terms[i].stage, &terms[i].subject, &terms[i].file};
        for (size_t j = 0; j < OH_COUNT(texts); j++) {
            size_t length = strlen(*texts[j]) + 1;
            *texts[j] = memcpy(next, *texts[j], length);
            next += length;
        }
    }
}

static void push_fields(lua_State *lua, oh_message *message, oh_shape shape)
{
    oh_world *world = oh_vm_of(lua)->world;
    lua_createtable(lua, 0, 24);
    for (const oh_word *word = oh_words; word < oh_words + OH_WORD_COUNT; word++) {
        if (word->params || !(word->shapes >> shape & 1))
            continue;
        oh_value value = oh_field_read(world, oh_word_index(word), oh_message_value(message));
        if (value.type == OH_TYPE_MESSAGE) {
            push_fields(lua, value.message, OH_SHAPE_KNOCKBACK);
        } else if (value.type == OH_TYPE_DATA) {
            const oh_layout *layout = &world->rules->hit_fields;
            lua_newtable(lua);
            for (uint32_t i = 0; i < layout->count; i++) {
                oh_lua_push(lua, oh_data_read(layout, message->fields, i), false);
                lua_setfield(lua, -2, layout->fields[i].name);
            }
        } else {
            oh_lua_push(lua, value, false);
        }
        lua_setfield(lua, -2, word->name);
    }
}

void oh_lua_push_finished_hit(lua_State *lua, oh_hit_message *hit)
{
    oh_world *world = oh_vm_of(lua)->world;
    luaL_checkstack(lua, 8, NULL);
    push_fields(lua, &hit->message, OH_SHAPE_HIT);
    lua_pushboolean(lua, (hit->message.flags & OH_FLAG_WAITING) != 0);
    lua_setfield(lua, -2, "waiting");
    oh_lua_set_metatable(lua, OH_LUA_HIT_META);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &terms_key);
    lua_pushvalue(lua, -2);
    push_explanation(lua, oh_hit_explain(world, hit, &world->scratch));
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
}

static int has_tag(lua_State *lua)
{
    static const oh_param tag = {.name = "is", .type = OH_TYPE_NAME, .names = OH_MEANS_TAG, .required = true};
    oh_value name;
    luaL_checktype(lua, 1, LUA_TTABLE);
    if (!oh_lua_read(lua, 2, &tag, &name))
        oh_lua_raise_fault(lua);
    size_t size = strlen(name.symbol->name);
    bool found = false;
    lua_getfield(lua, 1, "tags");
    for (lua_Integer i = 1; !found && lua_geti(lua, -1, i) == LUA_TSTRING; i++, lua_pop(lua, 1))
        found =
            strncmp(lua_tostring(lua, -1), name.symbol->name, size) == 0 && strchr(".", lua_tostring(lua, -1)[size]);
    lua_pushboolean(lua, found);
    return 1;
}

static int read_missing(lua_State *lua)
{
    oh_world *world = oh_vm_of(lua)->world;
    const oh_word *word = lua_type(lua, 2) == LUA_TSTRING ? oh_symbol_word(oh_lua_symbol(lua, 2), OH_SHAPE_HIT) : NULL;
    if (word && oh_word_index(word) == OH_WORD_IS_TAGGED) {
        lua_pushcfunction(lua, has_tag);
        return 1;
    }
    if (word && word->params)
        oh_lua_fail(lua, OH_CODE_STALE, "this hit is over, so '%s' cannot change it", word->name);
    if (word)
        return 0;
    const char *name = oh_lua_text(lua, 2);
    oh_rules_explain_no_word(world->rules, OH_SHAPE_HIT, NULL, name, oh_fault_text(world, OH_CODE_UNKNOWN_KEY));
    oh_lua_raise_fault(lua);
}

/* Valid while the hit is on the stack, or until the next call on the world. */
static oh_explanation explanation_of(lua_State *lua)
{
    static const oh_param unit_param = {.name = "explain", .type = OH_TYPE_UNIT, .required = true};
    static const oh_param name_param = {
        .name = "explain", .type = OH_TYPE_NAME, .names = OH_MEANS_STAT, .required = true};
    oh_world *world = oh_vm_of(lua)->world;
    lua_settop(lua, 2);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &terms_key);
    lua_pushvalue(lua, 1);
    if (lua_rawget(lua, -2) == LUA_TUSERDATA)
        return *(const oh_explanation *)lua_touserdata(lua, -1);
    oh_value unit;
    oh_value name;
    if (!oh_lua_read(lua, 1, &unit_param, &unit) || !oh_lua_read(lua, 2, &name_param, &name))
        oh_lua_raise_fault(lua);
    oh_arena_clear(&world->answers);
    oh_explanation explanation = oh_attribute_explain(world, unit.unit, name.symbol->attribute, &world->answers);
    oh_world_tidy(world);
    oh_lua_charge(lua, 50.0 * explanation.term_count);
    return explanation;
}

int oh_lua_explain(lua_State *lua)
{
    oh_explanation explanation = explanation_of(lua);
    luaL_Buffer text;
    luaL_buffinit(lua, &text);
    for (uint32_t i = 0; i < explanation.term_count; i++) {
        size_t size = oh_term_format(&explanation.terms[i], NULL, 0) + 1;
        oh_term_format(&explanation.terms[i], luaL_prepbuffsize(&text, size), size);
        luaL_addsize(&text, size - 1);
        luaL_addchar(&text, '\n');
    }
    luaL_addstring(&text, "= ");
    luaL_addstring(&text, OH_NUMBER(explanation.value));
    luaL_pushresult(&text);
    return 1;
}

int oh_lua_terms(lua_State *lua)
{
    oh_explanation explanation = explanation_of(lua);
    lua_createtable(lua, (int)explanation.term_count, 0);
    for (uint32_t i = 0; i < explanation.term_count; i++) {
        const oh_term *term = &explanation.terms[i];
        const char *texts[][2] = {{"kind", oh_term_kind_name((oh_term_kind)term->kind)},
                                  {"state", oh_term_state_name((oh_term_state)term->state)},
                                  {"reason", oh_reason_name((oh_reason)term->reason)},
                                  {"origin", term->origin},
                                  {"stage", term->stage},
                                  {"subject", term->subject},
                                  {"file", term->file}};
        lua_createtable(lua, 0, 10);
        for (size_t j = 0; j < OH_COUNT(texts); j++) {
            lua_pushstring(lua, *texts[j][1] ? texts[j][1] : NULL);
            lua_setfield(lua, -2, texts[j][0]);
        }
        lua_pushnumber(lua, term->value);
        lua_setfield(lua, -2, "value");
        lua_pushnumber(lua, term->total);
        lua_setfield(lua, -2, "total");
        lua_pushinteger(lua, term->line);
        lua_setfield(lua, -2, "line");
        lua_rawseti(lua, -2, i + 1);
    }
    return 1;
}

void oh_open_finished_hits(lua_State *lua)
{
    oh_lua_metatable(lua, "hit", (const luaL_Reg[]){{"__index", read_missing}, {NULL, NULL}});
    lua_rawseti(lua, LUA_REGISTRYINDEX, OH_LUA_HIT_META);
    lua_newtable(lua);
    oh_lua_make_weak(lua, "k");
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &terms_key);
}
