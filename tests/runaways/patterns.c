/* A rehearsal counts Lua's steps only if it takes the same path, so its matches must be Lua's. */
#include "lua/patterns.h"
#include "../c/dice.h"

#include <check.h>
#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>

static size_t compose(dice *from, const char *const *parts, uint32_t count, uint32_t most, char *out)
{
    size_t size = 0;
    for (uint32_t left = dice_below(from, most + 1); left; left--) {
        const char *part = parts[dice_below(from, count)];
        memcpy(out + size, part, strlen(part) + 1);
        size += *part ? strlen(part) : 1;
    }
    out[size] = '\0';
    return size;
}

/* Gives the number of matches and the end of the last, or nothing for a pattern that Lua refuses. */
static const char by_lua[] = "local subject, pattern, all, plain = ...\n"
                             "if all then return select(2, subject:gsub(pattern, '%0')) end\n"
                             "local _, last = subject:find(pattern, 1, plain)\n"
                             "return last and 1 or 0, last or 0";

/* Returns the number of matches. */
static uint64_t compare(lua_State *lua, oh_pattern_search search)
{
    bool all = search.most_matches > 1;
    lua_settop(lua, 1);
    lua_pushvalue(lua, 1);
    lua_pushlstring(lua, search.subject, search.subject_size);
    lua_pushlstring(lua, search.pattern, search.pattern_size);
    lua_pushboolean(lua, all);
    lua_pushboolean(lua, search.plain);
    bool refused = lua_pcall(lua, 4, 2, 0) != LUA_OK;
    search.most_steps = UINT32_MAX;
    oh_rehearsal rehearsal = oh_pattern_rehearse(&search);
    if (!refused && (rehearsal.matches != (uint64_t)lua_tointeger(lua, 2) ||
                     (!all && rehearsal.end != (size_t)lua_tointeger(lua, 3))))
        ck_abort_msg("'%s' in '%s' has other matches than in Lua", search.pattern, search.subject);
    return refused ? 0 : rehearsal.matches;
}

static lua_State *open_lua(void)
{
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    ck_assert_int_eq(luaL_loadstring(lua, by_lua), LUA_OK);
    return lua;
}

START_TEST(random_patterns_match_as_in_lua)
{
    static const char *const letters[] = {"a", "a", "a", "b", "b", "(", ")", " ", "1", "]", "-", "^", "$", ""};
    static const char *const items[] = {"a",      "a",     "b",    ".",    ".",    "*",   "*",   "+",     "-",
                                        "?",      "(",     ")",    "()",   "(a*)", "(.)", "%1",  "%2",    "%a",
                                        "%S",     "%d",    "[ab]", "[^a]", "[",    "]",   "[^",  "%",     "%b()",
                                        "%f[%w]", "[a-b]", "$",    "%baa", "%f",   "%b",  "[]]", "[%]-]", ""};
    lua_State *lua = open_lua();
    dice from = {1};
    uint32_t matched = 0;
    for (int i = 0; i < 60000; i++) {
        char subject[16];
        char pattern[64];
        oh_pattern_search search = {subject, pattern, .most_matches = i % 2 ? 1 : UINT32_MAX};
        search.subject_size = compose(&from, letters, COUNT(letters), 12, subject);
        search.pattern_size = compose(&from, items, COUNT(items), 6, pattern);
        /* Lua's find takes a pattern with no special character for plain text, even if it has a ). */
        search.plain = i % 2 && (i % 16 == 1 || strcspn(pattern, "$*+?.([%-") == search.pattern_size);
        if (!search.plain && i % 2 && strlen(pattern) < search.pattern_size)
            search.most_matches = UINT32_MAX;
        matched += compare(lua, search) > 0;
    }
    ck_assert_uint_gt(matched, 10000);
    lua_close(lua);
}
END_TEST

START_TEST(each_class_holds_the_same_bytes_as_in_lua)
{
    lua_State *lua = open_lua();
    for (int name = 'A'; name <= 'z'; name++)
        for (int byte = 0; byte < 256; byte++)
            compare(lua, (oh_pattern_search){(char[]){(char)byte, 0}, (char[]){'%', (char)name, 0}, 1, 2,
                                             .most_matches = 1});
    lua_close(lua);
}
END_TEST

int main(void)
{
    Suite *suite = suite_create("patterns");
    TCase *group = tcase_create("patterns");
    tcase_set_timeout(group, 300);
    tcase_add_test(group, random_patterns_match_as_in_lua);
    tcase_add_test(group, each_class_holds_the_same_bytes_as_in_lua);
    suite_add_tcase(suite, group);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
