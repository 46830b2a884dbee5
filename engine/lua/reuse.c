/* What need not be done again for a file that has not changed. Any such file has its bytecode. One that is
 * self-contained, as most of a game's items are, has its declarations too, and does not run at all. */
#include "lua/vm.h"
#include "rules/packing.h"

static const char *keep(lua_State *lua, const char *bytes, size_t size)
{
    const char *copy = oh_arena_copy(&oh_vm_of(lua)->load->first->arena, bytes, size);
    if (!copy)
        oh_lua_out_of_memory(lua);
    return copy;
}

void oh_lua_keep_code(lua_State *lua, uint32_t index, const char *code, size_t size)
{
    oh_file *file = &oh_vm_of(lua)->program->files.items[index];
    file->code = keep(lua, code, size);
    file->code_size = size;
}

/* Bytecode follows from a file's text and number alone, and that of a rule set has passed the checks. */
static void take_from_previous(lua_State *lua, uint32_t index)
{
    oh_vm *vm = oh_vm_of(lua);
    const oh_rules *previous = vm->load->previous;
    oh_file *file = &vm->program->files.items[index];
    const oh_file *before = index < previous->program->files.count ? &previous->program->files.items[index] : NULL;
    if (!before || !before->code || before->size != file->size || memcmp(before->text, file->text, file->size) != 0)
        return;
    oh_lua_keep_code(lua, index, before->code, before->code_size);
    /* Under other limits it might fail. */
    if (before->result.declarations && previous->limits.nesting == vm->rules->limits.nesting &&
        previous->limits.string_bytes == vm->rules->limits.string_bytes &&
        before->result.instructions < vm->instructions_left && before->result.bytes < vm->bytes_left) {
        const char *declarations = keep(lua, before->result.declarations, before->result.size);
        file->result = before->result;
        file->result.declarations = declarations;
        file->is_self_contained = true;
    }
    vm->files.items[index].file = *file;
    vm->files.items[index].is_unchanged = true;
}

bool oh_lua_skip_file(lua_State *lua, uint32_t index)
{
    oh_vm *vm = oh_vm_of(lua);
    oh_load *load = vm->load;
    if (load && load->previous)
        take_from_previous(lua, index);
    const oh_file *file = &vm->files.items[index].file;
    /* Only the first load has a use for declarations. */
    if (!file->is_self_contained || !load || !load->first)
        return load && file->is_self_contained;
    vm->bytes_left -= file->result.bytes;
    oh_lua_charge(lua, file->result.instructions);
    for (oh_reader in = oh_reader_over(file->result.declarations, file->result.size); in.next < in.end;) {
        oh_declaration declaration = {.layer = file->layer};
        if (!oh_declaration_unpack(&in, file->path, &load->arena, &declaration) ||
            !OH_ARRAY_PUSH(&load->arena.allocator, load->declarations, declaration))
            oh_lua_out_of_memory(lua);
    }
    return true;
}

oh_load_mark oh_load_here(const oh_vm *vm)
{
    return (oh_load_mark){vm->load ? vm->load->declarations.count : 0, vm->instructions_left, vm->bytes_left};
}

void oh_lua_keep_result(lua_State *lua, uint32_t index, oh_load_mark start)
{
    oh_vm *vm = oh_vm_of(lua);
    oh_load *load = vm->load;
    if (!load || !load->first || load->report->error_count || vm->files.items[index].reaches_out)
        return;
    oh_file *file = &vm->program->files.items[index];
    file->is_self_contained = true;
    oh_file_result result = {.instructions = start.instructions_left - vm->instructions_left,
                             .bytes = start.bytes_left - vm->bytes_left};
    /* A game that never reloads need not pay for this. Of a budget without end, the use is not known. */
    if (!vm->files.items[index].is_unchanged || !isfinite(result.instructions + result.bytes))
        return;
    oh_text_clear(&vm->text);
    for (uint32_t i = start.declarations; i < load->declarations.count; i++)
        if (!load->declarations.items[i].body ||
            !oh_declaration_pack(&load->declarations.items[i], (size_t)result.bytes, &vm->text))
            return;
    if (vm->text.failed)
        return;
    result.size = vm->text.size;
    result.declarations = keep(lua, vm->text.bytes, vm->text.size);
    file->result = result;
}
