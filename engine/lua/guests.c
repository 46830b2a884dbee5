/* A scenario file that declares nothing, as a guest of a rule set. Its own rule set shares all of the host's, so that
 * loading it takes no longer in a large project. */
#include "lua/guests.h"

oh_rules *oh_guest_rules_create(const oh_rules *host)
{
    oh_rules *rules = oh_allocate(&host->arena.allocator, sizeof *rules);
    if (!rules)
        return NULL;
    memcpy(rules, host, offsetof(oh_rules, shares));
    atomic_init(&rules->shares, 1);
    rules->arena.allocator = host->arena.allocator;
    rules->host = oh_rules_share(host);
    rules->scenario_count = 0;
    rules->guests = oh_program_create(&rules->arena);
    if (!rules->guests) {
        oh_rules_release(rules);
        return NULL;
    }
    rules->guests->root = host->program->root;
    rules->guests->shown = host->program->shown;
    rules->guests->storage = host->program->storage;
    return rules;
}

uint32_t oh_lua_borrow_file(lua_State *lua, const char *shown)
{
    oh_vm *vm = oh_vm_of(lua);
    const oh_program *host = vm->rules->program;
    uint32_t index = host == vm->program ? OH_NONE : oh_program_find(host, shown);
    if (index == OH_NONE)
        return OH_NONE;
    /* What the rules see of a module, and the file of it, may follow from the other. The load is then made in full. */
    if (vm->load)
        oh_lua_fail(lua, OH_CODE_FILE, "a guest cannot share a file as it loads");
    /* Its bytecode has the host's number for it. */
    const oh_file *file = &host->files.items[index];
    oh_file_run run = {.file = {.path = file->path, .text = file->text, .size = file->size, .is_module = true}};
    if (!OH_ARRAY_PUSH(&vm->allocator, vm->files, run))
        oh_lua_out_of_memory(lua);
    return vm->files.count - 1;
}
