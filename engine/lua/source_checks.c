/* Mistakes in how a script was saved or typed, which Lua would accept and then misread. */
#include "lua/lexer.h"
#include "lua/vm.h"

static _Noreturn void refuse(lua_State *lua, const oh_file *file, int32_t line, const char *message)
{
    oh_lua_raise(lua, OH_CODE_SYNTAX, (oh_place){file->path, line}, message);
}

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

/* Lua keeps the first value of `local bonus = 1,5`, and drops the second. */
static bool has_decimal_comma(oh_lexer lexer)
{
    oh_lexer_advance(&lexer);
    oh_lexer_advance(&lexer);
    if (!oh_lexer_is(&lexer, "="))
        return false;
    oh_lexer_advance(&lexer);
    if (oh_lexer_is(&lexer, "-"))
        oh_lexer_advance(&lexer);
    return is_digit(*lexer.token) && lexer.next[0] == ',' && is_digit(lexer.next[1]);
}

static bool has_comma_before_digit(const char *text)
{
    while ((text = strchr(text, ',')))
        if (is_digit(*++text))
            return true;
    return false;
}

void oh_lua_check_source(lua_State *lua, const oh_file *file)
{
    if (file->text[0] == LUA_SIGNATURE[0])
        refuse(lua, file, 0, "this is compiled Lua, which is never loaded; save the script's source in its place");
    if (strlen(file->text) != file->size)
        refuse(lua, file, 0,
               "the file holds zero bytes, so it was caught half written, or is UTF-16 or UTF-32 text that is not "
               "marked as UTF-16; save it again as UTF-8");
    /* Another encoding does no harm in a comment. */
    bool is_utf8 = oh_is_utf8(file->text, file->size);
    if (is_utf8 && !has_comma_before_digit(file->text))
        return;
    oh_lexer lexer = {.next = file->text, .line = 1};
    for (oh_lexer_advance(&lexer); *lexer.token; oh_lexer_advance(&lexer)) {
        if (!is_utf8 && strchr("\"'[", *lexer.token) && !oh_is_utf8(lexer.token, lexer.size))
            refuse(lua, file, lexer.token_line,
                   "this text is not UTF-8, so its letters would be misread; save the file as UTF-8");
        if (oh_lexer_is(&lexer, "local") && has_decimal_comma(lexer))
            refuse(lua, file, lexer.token_line, "Lua would drop what follows this comma; write 1.5, and not 1,5");
    }
}
