/* Units, instances and messages in Lua are light userdata, so passing one allocates nothing. Every line of a rule's
 * function comes through here, which is why it is inline. */
#ifndef OH_LUA_HANDLES_H
#define OH_LUA_HANDLES_H

#include "lua/vm.h"

_Static_assert(sizeof(void *) == sizeof(uint64_t), "a light userdata holds an id and a tag");

/* In the bits above an id. */
enum oh_handle_tag {
    OH_HANDLE_UNIT = 1,
    OH_HANDLE_INSTANCE,
    OH_HANDLE_STATE,
    OH_HANDLE_MESSAGE,
    OH_HANDLE_DATA,
    OH_HANDLE_KNOCKBACK
};

OH_INLINE void oh_handle_push(lua_State *lua, enum oh_handle_tag tag, uint64_t id)
{
    lua_pushlightuserdata(lua, (void *)(uintptr_t)((uint64_t)tag << OH_ID_BITS | id));
}

/* Nil, a unit, an instance or a message. It allocates nothing, so it cannot fail. */
OH_INLINE void oh_lua_push_handle(lua_State *lua, oh_value value)
{
    switch (value.type) {
    case OH_TYPE_UNIT:
        if (oh_vm_of(lua)->scenario)
            value.unit->flags |= OH_UNIT_PINNED;
        oh_handle_push(lua, OH_HANDLE_UNIT, value.unit->id);
        break;
    case OH_TYPE_INSTANCE:
    case OH_TYPE_STATE:
        oh_handle_push(lua, value.type == OH_TYPE_STATE ? OH_HANDLE_STATE : OH_HANDLE_INSTANCE, value.instance->id);
        break;
    /* Nothing can keep a message beyond its rule, so it is always the running rule's own. */
    case OH_TYPE_MESSAGE:
        oh_handle_push(
            lua, value.message == oh_vm_of(lua)->world->frame->scope.message ? OH_HANDLE_MESSAGE : OH_HANDLE_KNOCKBACK,
            0);
        break;
    case OH_TYPE_DATA:
        oh_handle_push(lua, OH_HANDLE_DATA, 0);
        break;
    default:
        lua_pushnil(lua);
    }
}

/* For one that is gone it sets *gone, and gives its type alone. */
OH_INLINE oh_value oh_handle_read(oh_world *world, const void *handle, bool *gone)
{
    uint64_t id = (uintptr_t)handle & (((uint64_t)1 << OH_ID_BITS) - 1);
    enum oh_handle_tag tag = (enum oh_handle_tag)((uintptr_t)handle >> OH_ID_BITS);
    oh_value value;
    if (tag == OH_HANDLE_UNIT) {
        value = (oh_value){.type = OH_TYPE_UNIT, .unit = oh_unit_by_id(world, id)};
        *gone = !value.unit;
    } else if (tag <= OH_HANDLE_STATE) {
        value = (oh_value){.type = tag == OH_HANDLE_STATE ? OH_TYPE_STATE : OH_TYPE_INSTANCE,
                           .instance = oh_instance_by_id(world, id)};
        *gone = !value.instance;
    } else {
        value = (oh_value){.type = tag == OH_HANDLE_DATA ? OH_TYPE_DATA : OH_TYPE_MESSAGE,
                           .message = world->frame ? world->frame->scope.message : NULL};
        if (OH_UNLIKELY(tag == OH_HANDLE_KNOCKBACK) && value.message)
            value.message = oh_field_read(world, OH_WORD_HIT_KNOCKBACK, value).message;
        *gone = !value.message;
    }
    return value;
}

OH_INLINE size_t oh_name_cache_place(const void *address)
{
    return (uintptr_t)address / 16 % OH_NAME_CACHE;
}

const oh_symbol *oh_lua_look_up_symbol(lua_State *lua, int index);

/* NULL unless the value at `index` is a string that means something. A string that is kept alive is known by its
 * address, and a value that has none finds an empty entry or none. */
OH_INLINE const oh_symbol *oh_lua_symbol(lua_State *lua, int index)
{
    const oh_vm *vm = oh_vm_of(lua);
    const void *address = lua_topointer(lua, index);
    size_t place = oh_name_cache_place(address);
    return OH_LIKELY(vm->names[place].address == address) ? vm->names[place].symbol : oh_lua_look_up_symbol(lua, index);
}

#endif
