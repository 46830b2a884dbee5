/* The world's values in Lua, and Lua's in the world. */
#include "lua/handles.h"
#include "lua/words.h"

struct list_handle {
    uint64_t instance;
    char field[]; /* By name, since a scenario may hold it across a reload. */
};

static void push_group(lua_State *lua, const oh_group *group)
{
    const oh_vm *vm = oh_vm_of(lua);
    size_t size = sizeof *group + group->count * sizeof(oh_member);
    memcpy(lua_newuserdatauv(lua, size, 0), group, size);
    oh_lua_set_metatable(lua, OH_LUA_GROUP_META);
    for (uint32_t i = 0; vm->scenario && group->type == OH_TYPE_UNIT && i < group->count; i++)
        oh_unit_at(vm->world, oh_id_slot(group->members[i].id))->flags |= OH_UNIT_PINNED;
    oh_lua_charge(lua, group->count);
}

static void push_list(lua_State *lua, oh_value list)
{
    const char *name = list.instance->def->state.fields[list.field].name;
    struct list_handle *handle = lua_newuserdatauv(lua, sizeof *handle + strlen(name) + 1, 0);
    handle->instance = list.instance->id;
    memcpy(handle->field, name, strlen(name) + 1);
    oh_lua_set_metatable(lua, OH_LUA_LIST_META);
}

static void push_point(lua_State *lua, oh_vec3 point)
{
    const double coordinates[] = {point.x, point.y, point.z};
    lua_createtable(lua, 3, 0);
    for (int i = 0; i < 3; i++) {
        lua_pushnumber(lua, coordinates[i]);
        lua_rawseti(lua, -2, i + 1);
    }
    oh_lua_set_metatable(lua, OH_LUA_POINT_META);
}

static void push_names(lua_State *lua, oh_value value)
{
    const oh_rules *rules = oh_vm_of(lua)->world->rules;
    lua_createtable(lua, (int)value.ids->count, 0);
    for (uint32_t i = 0; i < value.ids->count; i++) {
        uint32_t id = value.ids->ids[i];
        lua_pushstring(lua, value.type == OH_TYPE_TAGS ? rules->tags[id].name : rules->attributes[id].name);
        lua_rawseti(lua, -2, i + 1);
    }
}

void oh_lua_push(lua_State *lua, oh_value value, bool whole)
{
    switch (value.type) {
    case OH_TYPE_NUMBER:
        if (whole)
            lua_pushinteger(lua, (lua_Integer)value.number);
        else
            lua_pushnumber(lua, value.number);
        break;
    case OH_TYPE_BOOLEAN:
        lua_pushboolean(lua, value.number != 0);
        break;
    case OH_TYPE_TEXT:
        lua_pushstring(lua, value.text);
        break;
    case OH_TYPE_POINT:
        push_point(lua, *value.point);
        break;
    case OH_TYPE_GROUP:
        push_group(lua, value.group);
        break;
    case OH_TYPE_LIST:
        push_list(lua, value);
        break;
    case OH_TYPE_TAGS:
    case OH_TYPE_POOLS:
        push_names(lua, value);
        break;
    default:
        oh_lua_push_handle(lua, value);
    }
}

static oh_value collection_at(lua_State *lua, int index, bool *gone)
{
    const oh_group *group = oh_lua_userdata(lua, index, OH_LUA_GROUP_META);
    const struct list_handle *list = group ? NULL : oh_lua_userdata(lua, index, OH_LUA_LIST_META);
    if (!list)
        return oh_group_value(group);
    oh_instance_data *instance = oh_instance_by_id(oh_vm_of(lua)->world, list->instance);
    uint32_t field = instance ? oh_layout_find(&instance->def->state, list->field) : OH_NONE;
    *gone = !instance || field == OH_NONE || instance->def->state.fields[field].type != OH_TYPE_LIST;
    return (oh_value){.type = OH_TYPE_LIST, .field = field, .instance = instance};
}

oh_value oh_lua_handle(lua_State *lua, int index, bool *gone)
{
    *gone = false;
    if (!lua_islightuserdata(lua, index))
        return collection_at(lua, index, gone);
    return oh_handle_read(oh_vm_of(lua)->world, lua_touserdata(lua, index), gone);
}

const oh_symbol *oh_lua_look_up_symbol(lua_State *lua, int index)
{
    oh_vm *vm = oh_vm_of(lua);
    size_t size;
    const char *name = lua_type(lua, index) == LUA_TSTRING ? lua_tolstring(lua, index, &size) : NULL;
    const oh_symbol *symbol = name && strlen(name) == size ? oh_rules_symbol(vm->world->rules, name) : NULL;
    if (symbol) {
        const void *address = lua_topointer(lua, index);
        size_t place = oh_name_cache_place(address);
        lua_pushvalue(lua, index);
        lua_rawgeti(lua, LUA_REGISTRYINDEX, OH_LUA_NAMES);
        lua_insert(lua, -2);
        lua_rawseti(lua, -2, (lua_Integer)place + 1);
        lua_pop(lua, 1);
        vm->names[place].address = address;
        vm->names[place].symbol = symbol;
    }
    return symbol;
}

static bool wrong_type(lua_State *lua, int index, const oh_param *param)
{
    bool gone;
    oh_type type = oh_lua_handle(lua, index, &gone).type;
    oh_world *world = oh_vm_of(lua)->world;
    if (oh_lua_is_stand_in(lua, index))
        oh_lua_need_loading(lua);
    if (gone)
        return oh_fail(world, OH_CODE_STALE, "'%s' got %s that is gone", param->name, oh_type_phrase(type));
    return oh_fail(world, OH_CODE_WRONG_TYPE, "'%s' takes %s, but got %s%s", param->name, oh_type_phrase(param->type),
                   type || lua_isnoneornil(lua, index) ? "" : "a ",
                   type ? oh_type_phrase(type) : luaL_typename(lua, index));
}

static bool read_name(lua_State *lua, int index, uint32_t meanings, oh_value *value)
{
    const oh_symbol *symbol = oh_lua_symbol(lua, index);
    *value = (oh_value){.type = OH_TYPE_NAME, .symbol = symbol};
    if (OH_LIKELY(symbol && symbol->meanings & meanings))
        return true;
    oh_world *world = oh_vm_of(lua)->world;
    oh_rules_explain_unknown(world->rules, lua_tostring(lua, index), meanings,
                             oh_fault_text(world, OH_CODE_UNKNOWN_NAME));
    return false;
}

static bool read_ids(lua_State *lua, int index, const oh_param *param, oh_value *value)
{
    enum { MOST_IDS = 1000 };
    oh_world *world = oh_vm_of(lua)->world;
    bool tags = param->type == OH_TYPE_TAGS;
    bool single = lua_type(lua, index) == LUA_TSTRING;
    oh_lua_push_contents(lua, index);
    size_t count = single ? 1 : lua_rawlen(lua, -1);
    oh_id_list *ids =
        count > MOST_IDS ? NULL : oh_take(world, &world->messages, sizeof *ids + count * sizeof ids->ids[0]);
    bool sound = ids || oh_fail(world, OH_CODE_LIMIT, "'%s' passes the limit of %d names", param->name, MOST_IDS);
    for (uint32_t i = 0; ids && sound && i < count; i++, lua_pop(lua, 1)) {
        if (single)
            lua_pushvalue(lua, -1);
        else
            lua_rawgeti(lua, -1, i + 1);
        sound = lua_type(lua, -1) == LUA_TSTRING ? read_name(lua, -1, tags ? OH_MEANS_TAG : OH_MEANS_POOL, value)
                                                 : wrong_type(lua, -1, param);
        if (sound)
            ids->ids[i] = tags ? value->symbol->tag : value->symbol->attribute;
    }
    lua_pop(lua, 1);
    if (ids)
        ids->count = (uint32_t)count;
    *value = (oh_value){.type = param->type, .ids = ids};
    return sound;
}

static bool read_point(lua_State *lua, int index, const oh_param *param, oh_value *value)
{
    double coordinates[3];
    bool sound = true;
    oh_lua_push_contents(lua, index);
    for (int i = 0; i < 3; i++, lua_pop(lua, 1)) {
        int type = lua_rawgeti(lua, -1, i + 1);
        coordinates[i] = lua_tonumber(lua, -1);
        sound &= type == LUA_TNUMBER || (i == 2 && type == LUA_TNIL);
    }
    sound &= lua_rawlen(lua, -1) <= 3;
    lua_pop(lua, 1);
    oh_world *world = oh_vm_of(lua)->world;
    oh_vec3 point = {coordinates[0], coordinates[1], coordinates[2]};
    *value = oh_point_value(world, point);
    if (!sound)
        return oh_fail(world, OH_CODE_WRONG_TYPE, "'%s' takes %s, but got a table that is not { x, y, z }", param->name,
                       oh_type_phrase(param->type));
    return oh_point_check(world, point);
}

/* Names and text point into the table, which the caller's stack keeps alive. */
static bool read_record(lua_State *lua, int index, const oh_param *param, oh_value *value)
{
    oh_world *world = oh_vm_of(lua)->world;
    oh_lua_push_contents(lua, index);
    int table = lua_gettop(lua);
    uint32_t count = 0;
    bool sound = true;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1), count++)
        sound &= lua_type(lua, -2) == LUA_TSTRING;
    oh_lua_charge(lua, 2.0 * count);
    oh_record *record = sound ? oh_record_make(&world->scratch, count) : NULL;
    if (!record)
        return sound ? oh_out_of_memory(world) != NULL
                     : oh_fail(world, OH_CODE_WRONG_TYPE, "'%s' takes only named values, as { name = 1 }", param->name);
    count = 0;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1))
        record->entries[count++].name = lua_tostring(lua, -2);
    oh_record_sort(record);
    for (uint32_t i = 0; sound && i < count; i++) {
        lua_pushstring(lua, record->entries[i].name);
        lua_rawget(lua, table);
        sound = oh_lua_read(lua, table + 1, &(oh_param){.name = record->entries[i].name, .type = OH_TYPE_ANY},
                            &record->entries[i].value);
        lua_settop(lua, table);
    }
    lua_pop(lua, 1);
    *value = (oh_value){.type = OH_TYPE_RECORD, .record = record};
    return sound;
}

static bool test_function(oh_world *world, const oh_predicate *predicate, oh_unit_data *unit, bool *holds)
{
    lua_State *lua = predicate->context;
    if (!lua_checkstack(lua, 8))
        return oh_fail(world, OH_CODE_BUDGET, "it ran past its budget of memory (%s)", oh_vm_of(lua)->byte_limit);
    lua_pushcfunction(lua, oh_vm_handle_error);
    lua_pushvalue(lua, (int)(intptr_t)predicate->subject);
    oh_lua_push_handle(lua, oh_unit_value(unit));
    return oh_lua_finish_call(oh_vm_of(lua), 1, holds);
}

static bool read_table(lua_State *lua, int index, const oh_param *param, oh_value *value)
{
    switch (param->type) {
    case OH_TYPE_TAGS:
    case OH_TYPE_POOLS:
        return read_ids(lua, index, param, value);
    case OH_TYPE_RECORD:
    case OH_TYPE_ITEMS:
        return read_record(lua, index, param, value);
    default:
        return oh_type_fits(OH_TYPE_POINT, param->type) ? read_point(lua, index, param, value)
                                                        : wrong_type(lua, index, param);
    }
}

/* A function must stay where it is on the stack until the verb has returned. */
bool oh_lua_read(lua_State *lua, int index, const oh_param *param, oh_value *value)
{
    oh_world *world = oh_vm_of(lua)->world;
    int type = lua_type(lua, index);
    bool gone = false;
    if (type == LUA_TNUMBER) {
        *value = oh_number_value(lua_tonumber(lua, index));
    } else if (type == LUA_TSTRING && param->type == OH_TYPE_NAME) {
        return read_name(lua, index, param->names, value);
    } else if (type == LUA_TSTRING) {
        *value = oh_text_value(lua_tostring(lua, index));
        if (param->type == OH_TYPE_TAGS || param->type == OH_TYPE_POOLS)
            return read_ids(lua, index, param, value);
    } else if (type == LUA_TTABLE) {
        luaL_checkstack(lua, 8, NULL);
        return read_table(lua, index, param, value);
    } else if (type == LUA_TBOOLEAN || type == LUA_TNIL) {
        *value = type == LUA_TNIL ? OH_NIL : oh_boolean_value(lua_toboolean(lua, index));
    } else if (type == LUA_TFUNCTION) {
        oh_predicate predicate = {test_function, (const void *)(intptr_t)index, lua};
        *value = (oh_value){.type = OH_TYPE_PREDICATE,
                            .predicate = oh_duplicate(world, &world->scratch, &predicate, sizeof predicate)};
        gone = !value->predicate;
    } else if (param->type == OH_TYPE_CURVE && oh_lua_userdata(lua, index, OH_LUA_CURVE_META)) {
        *value = (oh_value){.type = OH_TYPE_CURVE, .curve = lua_touserdata(lua, index)};
    } else {
        *value = oh_lua_handle(lua, index, &gone);
        gone |= value->type == OH_TYPE_NIL;
    }
    if (!gone && oh_param_converts(param, *value))
        return oh_convert(world, value, param->type, 0);
    return (!gone && oh_type_fits(value->type, param->type)) || wrong_type(lua, index, param);
}
