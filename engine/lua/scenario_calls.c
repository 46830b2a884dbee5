/* What only a scenario can call: time, expectations, reloading and rewinding. */
#include "lua/scenarios.h"
#include "lua/script.h"
#include "world/saves.h"

#include <stdio.h>

struct oh_saved_run {
    oh_snapshot *snapshot;
    oh_tallies raised;
    struct oh_saved_run *next, **link; /* `link` points to it, and is NULL once it is freed. */
};

static int advance(lua_State *lua)
{
    oh_world *world = oh_vm_of(lua)->world;
    double seconds = luaL_checknumber(lua, 1);
    oh_time until = oh_time_after(oh_now(world), oh_flicks(seconds));
    if (!(seconds >= 0) || until > OH_CENTURY)
        oh_lua_fail(lua, OH_CODE_BAD_VALUE, "advance takes 0 or more seconds, up to a century in all, but got %s",
                    OH_NUMBER(seconds));
    uint64_t work = oh_world_run_until(world, until, oh_vm_of(lua)->instructions_left);
    oh_scenario_sync(lua);
    oh_lua_charge(lua, 20 + (double)work);
    return 0;
}

static bool is_close(double a, double b)
{
    return a == b || (isfinite(a) && isfinite(b) && fabs(a - b) <= 1e-9 * oh_max(1, oh_max(fabs(a), fabs(b))));
}

/* Replaces a list or a group with a table of its members. */
static void spread(lua_State *lua, int index)
{
    if (!oh_lua_userdata(lua, index, OH_LUA_LIST_META) && !oh_lua_userdata(lua, index, OH_LUA_GROUP_META))
        return;
    luaL_checkstack(lua, 4, NULL);
    lua_Integer count = luaL_len(lua, index);
    oh_lua_charge(lua, 4.0 * (double)count);
    lua_newtable(lua);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_geti(lua, index, i);
        lua_rawseti(lua, -2, i);
    }
    lua_replace(lua, index);
}

static bool matches(lua_State *lua, int a, int b, int depth)
{
    enum { DEEPEST = 16 };
    spread(lua, a);
    spread(lua, b);
    if (lua_type(lua, a) == LUA_TNUMBER && lua_type(lua, b) == LUA_TNUMBER)
        return is_close(lua_tonumber(lua, a), lua_tonumber(lua, b));
    if (!lua_istable(lua, a) || !lua_istable(lua, b) || lua_rawequal(lua, a, b) || depth == DEEPEST)
        return lua_rawequal(lua, a, b);
    luaL_checkstack(lua, 4, NULL);
    int top = lua_gettop(lua);
    bool equal = true;
    for (int pass = 0; pass < 2; pass++, lua_settop(lua, top)) {
        for (lua_pushnil(lua); equal && lua_next(lua, pass ? b : a); lua_pop(lua, 2)) {
            oh_lua_charge(lua, 4);
            lua_pushvalue(lua, top + 1);
            lua_rawget(lua, pass ? a : b);
            equal = pass ? !lua_isnil(lua, -1) : matches(lua, top + 2, top + 3, depth + 1);
        }
    }
    return equal;
}

static void write_value(lua_State *lua, int index, oh_text *text, int depth)
{
    enum { MOST_SHOWN = 12 };
    spread(lua, index);
    if (lua_type(lua, index) == LUA_TNUMBER) {
        oh_text_format(text, "%s",
                       lua_isinteger(lua, index) ? oh_lua_text(lua, index)
                                                 : oh_number_digits(lua_tonumber(lua, index), 12).text);
    } else if (!lua_istable(lua, index) || depth == 2) {
        oh_text_format(text, lua_type(lua, index) == LUA_TSTRING ? "\"%.1000s\"" : "%.1000s", oh_lua_text(lua, index));
    } else {
        lua_Integer count = oh_lua_sorted_keys(lua, index);
        int keys = lua_gettop(lua);
        oh_text_format(text, "{");
        for (lua_Integer i = 1; i <= count && i <= MOST_SHOWN; i++, lua_settop(lua, keys)) {
            oh_text_format(text, i > 1 ? ", " : " ");
            if (lua_rawgeti(lua, keys, i) == LUA_TSTRING)
                oh_text_format(text, "%.100s = ", lua_tostring(lua, -1));
            lua_gettable(lua, index);
            write_value(lua, keys + 1, text, depth + 1);
        }
        oh_text_format(text, count > MOST_SHOWN ? ", ... }" : " }");
    }
}

static int expect(lua_State *lua)
{
    if (lua_gettop(lua) < 2)
        oh_lua_fail(lua, OH_CODE_MISSING_KEY,
                    "expect takes the actual value and the expected one, as in expect(unit.alive, true)");
    lua_settop(lua, 3);
    if (matches(lua, 1, 2, 0))
        return 0;
    oh_text *text = &oh_vm_of(lua)->scenario->text;
    oh_text_clear(text);
    oh_text_format(text, "expected ");
    write_value(lua, 2, text, 0);
    oh_text_format(text, ", but got ");
    write_value(lua, 1, text, 0);
    if (!lua_isnil(lua, 3))
        oh_text_format(text, " (%.1000s)", oh_lua_text(lua, 3));
    oh_lua_fail(lua, text->failed ? OH_CODE_OUT_OF_MEMORY : OH_CODE_EXPECTATION, "%s", oh_text_string(text));
}

static int raised(lua_State *lua)
{
    oh_value event;
    oh_value unit = OH_NIL;
    if (!oh_lua_read(lua, 1,
                     &(oh_param){.name = "raised", .type = OH_TYPE_NAME, .names = OH_MEANS_EVENT, .required = true},
                     &event) ||
        (lua_gettop(lua) > 1 &&
         !oh_lua_read(lua, 2, &(oh_param){.name = "raised", .type = OH_TYPE_UNIT, .required = true}, &unit)))
        oh_lua_raise_fault(lua);
    lua_pushinteger(lua, (lua_Integer)oh_scenario_raised(oh_vm_of(lua)->scenario, event.symbol->name,
                                                         unit.type ? unit.unit->id : 0));
    return 1;
}

static int force_rolls(lua_State *lua)
{
    if (!lua_isnoneornil(lua, 1))
        luaL_checktype(lua, 1, LUA_TBOOLEAN);
    oh_rolls forced = lua_toboolean(lua, 1) ? OH_ROLLS_SUCCEED : OH_ROLLS_FAIL;
    oh_vm_of(lua)->world->rolls = lua_isnoneornil(lua, 1) ? OH_ROLLS_FAIR : forced;
    return 0;
}

static int errors(lua_State *lua)
{
    oh_play *run = oh_vm_of(lua)->scenario;
    lua_createtable(lua, (int)run->errors.count, 0);
    for (uint32_t i = 0; i < run->errors.count; i++) {
        lua_pushstring(lua, run->errors.items[i].text);
        lua_rawseti(lua, -2, i + 1);
    }
    run->errors.count = 0;
    oh_arena_clear(&run->error_text);
    return 1;
}

static void write_report(oh_text *text, const oh_report *report, bool errors_only)
{
    for (uint32_t i = 0; i < oh_report_count(report); i++) {
        const oh_diagnostic *entry = oh_report_at(report, i);
        if (!errors_only || entry->severity == OH_SEVERITY_ERROR)
            oh_text_format(text, "%s%s", text->size ? "\n" : "", errors_only ? entry->text : entry->message);
    }
}

static int reload(lua_State *lua)
{
    oh_vm *vm = oh_vm_of(lua);
    oh_play *run = vm->scenario;
    oh_source patch = {.path = "reload"};
    patch.text = luaL_checklstring(lua, 1, &patch.size);
    oh_lua_charge(lua, 20000.0 + 100.0 * oh_script_file_count(vm->world->rules) +
                           100.0 * vm->world->state.is.instance_count);
    oh_rules *rules;
    oh_report *report;
    oh_status status = oh_script_patch(vm->world->rules, &patch, &rules, &report);
    double work = status == OH_OUT_OF_MEMORY ? 0 : report->work;
    oh_text_clear(&run->text);
    if (status == OH_OK) {
        oh_script_world_reload(vm->world, rules, report);
        status = report->out_of_memory ? OH_OUT_OF_MEMORY : OH_OK;
        memset(vm->names, 0, sizeof vm->names);
    }
    write_report(&run->text, report, status != OH_OK);
    oh_report_destroy(report);
    oh_rules_release(rules);
    if (status == OH_OUT_OF_MEMORY)
        oh_lua_out_of_memory(lua);
    oh_lua_charge(lua, work);
    const char *outcome = run->text.size ? luaL_gsub(lua, oh_text_string(&run->text), "\n", "; ") : "nothing changed";
    oh_scenario_print(lua, status == OH_OK ? lua_pushfstring(lua, "reloaded: %s", outcome)
                                           : "a reload failed, so the rules stay as they were");
    oh_scenario_sync(lua);
    lua_pushboolean(lua, status == OH_OK);
    if (status == OH_OK)
        return 1;
    lua_pushstring(lua, oh_text_string(&run->text));
    return 2;
}

static bool copy_tallies(oh_tallies *to, const oh_tallies *from, const oh_allocator *allocator)
{
    struct oh_raised *items = from->capacity ? oh_allocate(allocator, from->capacity * sizeof *items) : NULL;
    if (from->capacity && !items)
        return false;
    OH_ARRAY_FREE(allocator, *to);
    *to = *from;
    to->items = items ? memcpy(items, from->items, from->capacity * sizeof *items) : NULL;
    return true;
}

void oh_saved_run_free(struct oh_saved_run *saved, const oh_allocator *allocator)
{
    if (!saved->link)
        return;
    *saved->link = saved->next;
    if (saved->next)
        saved->next->link = saved->link;
    saved->link = NULL;
    oh_snapshot_free(saved->snapshot);
    OH_ARRAY_FREE(allocator, saved->raised);
}

static int forget_snapshot(lua_State *lua)
{
    oh_saved_run_free(lua_touserdata(lua, 1), &oh_vm_of(lua)->allocator);
    return 0;
}

static int snapshot(lua_State *lua)
{
    oh_vm *vm = oh_vm_of(lua);
    /* Padded to the size of what it holds, so that the collector and the budget know of that. */
    size_t size = oh_state_size(&vm->world->state) + vm->scenario->raised.capacity * sizeof(struct oh_raised);
    oh_lua_charge(lua, (double)size / 64);
    struct oh_saved_run *saved = lua_newuserdatauv(lua, sizeof *saved + size, 0);
    *saved = (struct oh_saved_run){.next = vm->scenario->saved_runs, .link = &vm->scenario->saved_runs};
    if (saved->next)
        saved->next->link = &saved->next;
    *saved->link = saved;
    oh_lua_set_metatable(lua, OH_LUA_SNAPSHOT_META);
    if (!oh_snapshot_take(vm->world, &saved->snapshot) ||
        !copy_tallies(&saved->raised, &vm->scenario->raised, &vm->allocator))
        oh_lua_out_of_memory(lua);
    return 1;
}

static int restore(lua_State *lua)
{
    oh_vm *vm = oh_vm_of(lua);
    const struct oh_saved_run *saved = oh_lua_userdata(lua, 1, OH_LUA_SNAPSHOT_META);
    if (!saved)
        oh_lua_fail(lua, OH_CODE_WRONG_TYPE, "restore takes what snapshot() gave");
    oh_lua_charge(lua, (double)lua_rawlen(lua, 1) / 64);
    if (!copy_tallies(&vm->scenario->raised, &saved->raised, &vm->allocator) ||
        oh_script_world_restore(vm->world, saved->snapshot) != OH_OK)
        oh_lua_out_of_memory(lua);
    /* The scenario may hold any of them by now. */
    for (uint32_t slot = 1; slot < vm->world->state.units.used; slot++)
        oh_unit_at(vm->world, slot)->flags |= OH_UNIT_PINNED;
    oh_scenario_print(lua, "rewound");
    oh_scenario_sync(lua);
    return 0;
}

static int state_hash(lua_State *lua)
{
    uint64_t hash;
    oh_world *world = oh_vm_of(lua)->world;
    if (!oh_state_hash(world, &hash))
        oh_lua_out_of_memory(lua);
    oh_lua_charge(lua, world->bytes.size);
    /* As text, since expect() would take two large numbers that are near each other for equal. */
    char digits[17];
    (void)snprintf(digits, sizeof digits, "%016llx", (unsigned long long)hash);
    lua_pushstring(lua, digits);
    return 1;
}

static int guard(lua_State *lua)
{
    const oh_vm *vm = oh_vm_of(lua);
    const luaL_Reg *call = lua_touserdata(lua, lua_upvalueindex(1));
    if (!vm->scenario || vm->load)
        oh_lua_fail(lua, OH_CODE_MISPLACED, "%s works only inside a scenario", call->name);
    if (vm->world->query_depth && call->func != expect)
        oh_lua_fail(lua, OH_CODE_MISPLACED, "a 'where' only answers; it cannot call %s", call->name);
    return call->func(lua);
}

static void add_call(lua_State *lua, const luaL_Reg *call)
{
    lua_pushlightuserdata(lua, (void *)call);
    lua_pushcclosure(lua, guard, 1);
    lua_setfield(lua, -2, call->name);
}

void oh_open_scenario_calls(lua_State *lua)
{
    static const luaL_Reg calls[] = {{"advance", advance},         {"expect", expect},     {"raised", raised},
                                     {"force_rolls", force_rolls}, {"errors", errors},     {"reload", reload},
                                     {"snapshot", snapshot},       {"restore", restore},   {"state_hash", state_hash},
                                     {"explain", oh_lua_explain},  {"terms", oh_lua_terms}};
    for (size_t i = 0; i < OH_COUNT(calls); i++)
        add_call(lua, &calls[i]);
    lua_newtable(lua);
    for (const luaL_Reg *call = oh_host_calls; call->name; call++)
        add_call(lua, call);
    oh_lua_freeze(lua);
    lua_setfield(lua, -2, "host");
    oh_lua_metatable(lua, "snapshot", (const luaL_Reg[]){{"__gc", forget_snapshot}, {NULL, NULL}});
    lua_rawseti(lua, LUA_REGISTRYINDEX, OH_LUA_SNAPSHOT_META);
    oh_open_finished_hits(lua);
}
