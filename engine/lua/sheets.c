/* `sheet`. Its file is kept among the program's, so every later VM reads the same bytes. */
#include "lua/guests.h"
#include "lua/storage.h"
#include "rules/sheet.h"

#include <stdlib.h>

struct options {
    char decimal;
    bool stepped;
    oh_sheet_totals totals;
};

static bool is_second_choice(lua_State *lua, const char *key, const char *first, const char *second)
{
    const char *word = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "";
    if (strcmp(word, first) != 0 && strcmp(word, second) != 0)
        oh_lua_fail(lua, OH_CODE_BAD_VALUE, "a sheet's '%s' must be \"%s\" or \"%s\"", key, first, second);
    return strcmp(word, second) == 0;
}

/* The names stay in the table, which the options keep alive. */
static void read_totals(lua_State *lua, oh_sheet_totals *totals)
{
    totals->given = lua_istable(lua, -1) && lua_rawlen(lua, -1) <= OH_MOST_TOTALS;
    for (; totals->given && totals->count < lua_rawlen(lua, -1); lua_pop(lua, 1)) {
        totals->given = lua_rawgeti(lua, -1, totals->count + 1) == LUA_TSTRING;
        totals->names[totals->count++] = lua_tostring(lua, -1);
    }
    if (!totals->given)
        oh_lua_fail(lua, OH_CODE_BAD_VALUE, "a sheet's 'totals' must be a list of up to %d row names, as { \"All\" }",
                    OH_MOST_TOTALS);
}

static struct options read_options(lua_State *lua)
{
    struct options options = {0};
    if (lua_isnil(lua, 2))
        return options;
    luaL_checktype(lua, 2, LUA_TTABLE);
    for (lua_pushnil(lua); lua_next(lua, 2); lua_pop(lua, 1)) {
        const char *key = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "";
        if (strcmp(key, "decimal") == 0)
            options.decimal = is_second_choice(lua, key, ".", ",") ? ',' : '.';
        else if (strcmp(key, "interpolate") == 0)
            options.stepped = is_second_choice(lua, key, "linear", "step");
        else if (strcmp(key, "totals") == 0)
            read_totals(lua, &options.totals);
        else
            oh_lua_fail(lua, OH_CODE_UNKNOWN_KEY,
                        "sheet has no option '%.200s'; it has 'decimal', 'interpolate' and 'totals'", key);
    }
    return options;
}

static _Noreturn void refuse_to_leave(lua_State *lua)
{
    oh_lua_fail(lua, OH_CODE_FILE,
                "sheet \"%.200s\" would leave the project; keep it inside, and write a path from the project's folder, "
                "as in sheet \"data/stats.csv\"",
                lua_tostring(lua, 1));
}

static const char *push_path(lua_State *lua)
{
    size_t size;
    const char *given = luaL_checklstring(lua, 1, &size);
    const char *path = luaL_gsub(lua, given, "\\", "/");
    while (strncmp(path, "./", 2) == 0)
        path += 2;
    if (*path == '/' || strncmp(path, "../", 3) == 0 || strstr(path, "/../") || strchr(path, ':') ||
        strlen(given) != size)
        refuse_to_leave(lua);
    if (!oh_is_sheet(path))
        oh_lua_fail(lua, OH_CODE_FILE, "sheet reads .csv and .tsv files; save or rename \"%.200s\" as one", given);
    return path;
}

static oh_file find_file(lua_State *lua, const char *name)
{
    oh_vm *vm = oh_vm_of(lua);
    const oh_program *program = vm->program;
    const char *shown = lua_pushfstring(lua, "%s%s", program->shown, name);
    /* From the last, so that a patch stands in for the file of its path. */
    for (uint32_t i = vm->files.count; i-- > program->sorted_count;)
        if (strcmp(vm->files.items[i].file.path, shown) == 0)
            return vm->files.items[i].file;
    uint32_t index = oh_program_find(program, shown);
    if (index == OH_NONE)
        index = oh_lua_borrow_file(lua, shown);
    if (index != OH_NONE)
        return vm->files.items[index].file;
    const char *root = program->root ? program->root : "";
    const char *path = lua_pushfstring(lua, "%s%s%s", root, oh_storage_separator(root), name);
    if (!oh_vm_may_read(vm) || !oh_storage_has_file(&program->storage, path))
        oh_lua_fail(lua, OH_CODE_FILE,
                    "there is no sheet %.200s; its path starts at the project's folder, or at a stand-alone file's",
                    shown);
    oh_text_clear(&vm->text);
    if (!oh_storage_path_inside(&program->storage, root, path, &vm->text))
        refuse_to_leave(lua);
    index = oh_lua_add_file(lua, path, shown);
    return vm->files.items[index].file;
}

/* The error is placed in the sheet, where an editor can go to it. */
static _Noreturn void raise_mistake(lua_State *lua, const oh_sheet *sheet, const char *path)
{
    oh_vm *vm = oh_vm_of(lua);
    if (sheet->mistake->failed)
        oh_lua_out_of_memory(lua);
    lua_pushstring(lua, oh_text_string(sheet->mistake));
    vm->error.coded = true;
    vm->error.code = OH_CODE_SHEET;
    vm->error.place = (oh_place){path, sheet->mistake_line};
    lua_error(lua);
    abort(); /* lua_error() does not return. */
}

/* Programs differ in whether they save 1 or 1.0, so both give the integer. */
static void push_value(lua_State *lua, oh_value value)
{
    bool whole = value.type == OH_TYPE_NUMBER && fabs(value.number) < 0x1p53 && value.number == floor(value.number);
    oh_lua_push(lua, value, whole);
}

/* An empty cell is nil, but a column that the sheet lacks is a slip that nil would hide. */
static int read_empty_cell(lua_State *lua)
{
    int columns = lua_upvalueindex(1);
    lua_pushvalue(lua, 2);
    if (lua_type(lua, 2) != LUA_TSTRING || lua_rawget(lua, columns) != LUA_TNIL)
        return 0;
    oh_suggestion suggestion = oh_suggestion_for(lua_tostring(lua, 2));
    for (lua_pushnil(lua); lua_next(lua, columns); lua_pop(lua, 1))
        oh_suggestion_offer(&suggestion, lua_tostring(lua, -2));
    oh_lua_fail(lua, OH_CODE_UNKNOWN_KEY, "%s has no column '%.200s'%s", lua_tostring(lua, lua_upvalueindex(2)),
                suggestion.typed, oh_suggestion_phrase(&suggestion));
}

static void push_record_metatable(lua_State *lua, const oh_sheet *sheet, const char *path)
{
    oh_lua_metatable(lua, "row", (const luaL_Reg[]){{NULL, NULL}});
    lua_newtable(lua);
    for (uint32_t column = 0; column < sheet->width; column++) {
        if (sheet->header[column]) {
            lua_pushboolean(lua, true);
            lua_setfield(lua, -2, sheet->header[column]->text);
        }
    }
    lua_pushstring(lua, path);
    lua_pushcclosure(lua, read_empty_cell, 2);
    lua_setfield(lua, -2, "__index");
}

static void push_record(lua_State *lua, const oh_sheet *sheet, const oh_sheet_cell *cells, int count, int metatable)
{
    lua_createtable(lua, 0, count);
    for (const oh_sheet_cell *cell = cells; cell < cells + count; cell++) {
        push_value(lua, cell->value);
        lua_setfield(lua, -2, sheet->header[cell->column]->text);
    }
    lua_pushvalue(lua, metatable);
    lua_setmetatable(lua, -2);
}

static int by_x(const void *left, const void *right)
{
    double a = ((const oh_curve_key *)left)->x;
    double b = ((const oh_curve_key *)right)->x;
    return (a > b) - (a < b);
}

static void push_curve(lua_State *lua, const oh_sheet *sheet, const oh_sheet_cell *cells, int count, bool stepped)
{
    oh_curve_key *keys;
    oh_curve *curve = oh_lua_push_curve(lua, (size_t)count, &keys);
    curve->stepped = stepped;
    for (const oh_sheet_cell *cell = cells; cell < cells + count; cell++)
        keys[curve->count++] = (oh_curve_key){sheet->header[cell->column]->value.number, cell->value.number};
    qsort(keys, curve->count, sizeof *keys, by_x);
}

static void push_rows(lua_State *lua, const oh_sheet *sheet, const char *path, bool stepped)
{
    push_record_metatable(lua, sheet, path);
    int metatable = lua_gettop(lua);
    lua_newtable(lua);
    const oh_sheet_cell *end = sheet->cells + sheet->count;
    for (const oh_sheet_cell *name = sheet->cells + sheet->body; name < end;) {
        int count = 0;
        while (name + count + 1 < end && name[count + 1].row == name->row)
            count++;
        push_value(lua, name->value);
        if (sheet->has_curves)
            push_curve(lua, sheet, name + 1, count, stepped);
        else
            push_record(lua, sheet, name + 1, count, metatable);
        lua_rawset(lua, -3);
        name += count + 1;
    }
}

int oh_lua_sheet(lua_State *lua)
{
    oh_vm *vm = oh_vm_of(lua);
    if (!vm->load && !vm->scenario)
        oh_lua_fail(lua, OH_CODE_MISPLACED, "a rule cannot read a sheet; do it at the top of the file, into a local");
    oh_vm_reach_out(vm);
    lua_settop(lua, 2);
    struct options options = read_options(lua);
    oh_file file = find_file(lua, push_path(lua));
    oh_lua_charge(lua, 100 + vm->files.count - vm->program->sorted_count + (double)file.size);
    oh_arena *arena = vm->load ? &vm->load->arena : &vm->arena;
    oh_arena_mark mark = oh_arena_here(arena);
    oh_sheet sheet = {.totals = options.totals, .mistake = &vm->text};
    oh_text_clear(&vm->text);
    if (!oh_sheet_read(&sheet, file.text, file.size, options.decimal, arena))
        raise_mistake(lua, &sheet, file.path);
    push_rows(lua, &sheet, file.path, options.stepped);
    oh_arena_rewind(arena, mark);
    return 1;
}
