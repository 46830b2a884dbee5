/* The table `host`: what a game can do through the C interface and no verb does. Saved play needs these. */
#include "lua/handles.h"
#include "lua/scenarios.h"
#include "world/host.h"
#include "world/saves.h"

static oh_value argument(lua_State *lua, int index, const char *name, oh_type type, bool required)
{
    oh_value value = OH_NIL;
    if (required && lua_isnoneornil(lua, index))
        oh_lua_fail(lua, OH_CODE_MISSING_KEY, "'%s' needs %s", name, oh_type_phrase(type));
    oh_param param = {.name = name, .type = type, .names = OH_MEANS_HITBOX, .required = true};
    if (!lua_isnoneornil(lua, index) && !oh_lua_read(lua, index, &param, &value))
        oh_lua_raise_fault(lua);
    return value;
}

static int finish(lua_State *lua)
{
    oh_call call;
    oh_call_begin(&call, OH_NIL);
    oh_settle(oh_vm_of(lua)->world);
    return oh_scenario_finish_call(lua, &call);
}

static int resume(lua_State *lua)
{
    oh_vm *vm = oh_vm_of(lua);
    size_t size;
    const char *save = luaL_checklstring(lua, 1, &size);
    oh_lua_charge(lua, 4.0 * (double)size);
    oh_report *report = oh_report_create(&vm->allocator);
    bool loaded = report && oh_save_file_load(vm->world, save, size, report);
    bool refused = !loaded && report && !report->out_of_memory;
    if (refused)
        oh_fail(vm->world, OH_CODE_BAD_SAVE, "%s", oh_report_at(report, oh_report_count(report) - 1)->message);
    oh_report_destroy(report);
    if (refused)
        oh_lua_raise_fault(lua);
    if (!loaded)
        oh_lua_out_of_memory(lua);
    oh_scenario_sync(lua);
    return 0;
}

static int reseed(lua_State *lua)
{
    oh_vm_of(lua)->world->state.is.seed = (uint64_t)luaL_checkinteger(lua, 1);
    return 0;
}

static int unit(lua_State *lua)
{
    oh_world *world = oh_vm_of(lua)->world;
    lua_Integer number = luaL_checkinteger(lua, 1);
    oh_lua_charge(lua, world->census.slots_seen ? 1 : 1 + world->state.units.used / 16.0);
    oh_unit_data *found = oh_unit_numbered(world, (uint64_t)number);
    if (!found)
        oh_lua_fail(lua, OH_CODE_STALE, "the world has no unit %lld", (long long)number);
    oh_lua_push_handle(lua, oh_unit_value(found));
    return 1;
}

static int instance(lua_State *lua)
{
    const oh_unit_data *owner = argument(lua, 1, "instance", OH_TYPE_UNIT, true).unit;
    const char *name = luaL_checkstring(lua, 2);
    uint64_t rank = (uint64_t)luaL_optinteger(lua, 3, 1) - 1;
    oh_lua_charge(lua, owner->holdings.count);
    oh_lua_push_handle(lua, oh_instance_value(oh_instance_ranked(oh_vm_of(lua)->world, owner, name, rank)));
    return 1;
}

static int group(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    oh_lua_push_contents(lua, 1);
    size_t count = lua_rawlen(lua, -1);
    oh_lua_charge(lua, (double)count);
    oh_group *made = lua_newuserdatauv(lua, sizeof *made + count * sizeof made->members[0], 0);
    memset(made, 0, sizeof *made);
    made->type = OH_TYPE_UNIT;
    for (; made->count < count; lua_pop(lua, 1)) {
        lua_rawgeti(lua, -2, made->count + 1);
        uint64_t id = argument(lua, lua_gettop(lua), "group", OH_TYPE_UNIT, true).unit->id;
        made->members[made->count++] = (oh_member){.id = id};
    }
    oh_lua_push(lua, oh_group_value(made), false);
    return 1;
}

static int control(lua_State *lua)
{
    oh_unit_data *controlled = argument(lua, 1, "control", OH_TYPE_UNIT, true).unit;
    luaL_checktype(lua, 2, LUA_TBOOLEAN);
    oh_unit_take_control(oh_vm_of(lua)->world, controlled, lua_toboolean(lua, 2));
    return finish(lua);
}

static int move(lua_State *lua)
{
    oh_world *world = oh_vm_of(lua)->world;
    oh_unit_data *moved = argument(lua, 1, "move", OH_TYPE_UNIT, true).unit;
    oh_value at = argument(lua, 2, "at", OH_TYPE_POINT, false);
    oh_value facing = argument(lua, 3, "facing", OH_TYPE_POINT, false);
    oh_unit_set_place(world, moved, at.type ? at.point : NULL, facing.type ? facing.point : NULL);
    return finish(lua);
}

static int contact(lua_State *lua)
{
    oh_world *world = oh_vm_of(lua)->world;
    oh_instance_data *projectile = argument(lua, 1, "contact", OH_TYPE_INSTANCE, true).instance;
    oh_unit_data *target = argument(lua, 2, "target", OH_TYPE_UNIT, true).unit;
    oh_value point = argument(lua, 3, "point", OH_TYPE_POINT, false);
    oh_value part = argument(lua, 4, "part", OH_TYPE_NAME, false);
    if (projectile->def->kind != OH_KIND_PROJECTILE)
        oh_lua_fail(lua, OH_CODE_WRONG_TYPE, "%s is not a projectile", projectile->def->name);
    oh_projectile_reported(world, projectile, target, point.type ? *point.point : target->at,
                           part.type ? part.symbol : NULL);
    return finish(lua);
}

const luaL_Reg oh_host_calls[] = {{"resume", resume},     {"reseed", reseed},   {"unit", unit},
                                  {"instance", instance}, {"group", group},     {"control", control},
                                  {"move", move},         {"contact", contact}, {NULL, NULL}};
