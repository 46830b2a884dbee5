/* Adds the fix to those of Lua's own messages that designers meet most. */
#include "lua/vm.h"

const char *oh_lua_advice(const char *message)
{
    static const char *const advice[][2] = {
        {"near <eof>", "; the file ends too soon, so finish it, or save it again if it was cut short"},
        {"near '<<'", "; if a merge left its marks here, resolve the conflict"},
        {"C stack overflow", "; brackets, blocks and calls through the library nest past Lua's limit of 200"},
        {"stack overflow", "; calls hold more than Lua's limit of 1000000 values, so look for endless recursion"},
        {"'}' expected", "; is a comma missing at the end of the line before?"},
        {"near '!'", "; Lua writes 'not equal' as ~= and 'not' as not"},
        {"near '//'", "; a comment starts with --"},
        {"syntax error near '+'", "; Lua has no +=, so write x = x + 1"},
        {"syntax error near '-'", "; Lua has no -=, so write x = x - 1"},
        {"unexpected symbol near 'if'",
         "; 'if' works only inside a function; outside one, write when = condition or choose(condition, a, b)"},
        {"got stand-in)", "; a formula has only arithmetic, curves, clamp and math.min, max, floor, ceil, abs and "
                          "sqrt, so use a curve or a function"},
        {"attempt to index a curve", "; a curve is called, as name(self.level)"},
        {"arithmetic on a position", "; use its x, y and z, or unit:offset { forward, right, up }"},
        {"attempt to call a group", "; walk it with: for _, unit in ipairs(group)"},
        {"index a nil value (field 'source')", "; there may be no source, so test for one first"},
        {"index a nil value (field 'first')", "; a group may be empty, so test 'first' before using it"},
        {"index a nil value (field 'target')",
         "; there may be no target, and a rule's parameters are (self, hit), in that order"}};
    for (size_t i = 0; i < OH_COUNT(advice); i++)
        if (strstr(message, advice[i][0]))
            return advice[i][1];
    return "";
}

const char *oh_lua_global_advice(const char *name)
{
    static const char *const of_self[] = {"owner", "source", "level", "stacks", "state"};
    for (size_t i = 0; i < OH_COUNT(of_self); i++)
        if (strcmp(name, of_self[i]) == 0)
            return "; it is a field of self, so write self. before it";
    for (int op = OH_OP_MIN; op < OH_OP_CLAMP; op++)
        if (strcmp(name, oh_operators[op].name + strlen("math.")) == 0)
            return "; it is in Lua's math library, so write math. before it";
    return strcmp(name, "target") == 0 ? "; write hit.target, or in an ability self.target" : NULL;
}
