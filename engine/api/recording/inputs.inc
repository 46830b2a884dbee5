/* Every public call that is recorded by its arguments: its number in a recording, which never changes; its name
 * without "oh_"; how a scenario says it; and the types of the arguments that follow the world, from hooks.h. The
 * includer defines OH_INPUT. Numbers below 3 are the other entries of tape.h.
 *
 * In the Lua, $1 is the first argument, $*1 its options without braces, $=1 itself as an option, and $?1 is nil for
 * OH_ALL_STACKS. */
OH_INPUT(3, world_advance, "advance($1)", time)
OH_INPUT(4, world_force_rolls, "force_rolls($1)", rolls)
OH_INPUT(5, world_start, "start($1)", text, instance_out)

OH_INPUT(6, unit_spawn, "spawn($1, $2)", unit_kind, spawn_def, unit_out)
OH_INPUT(7, unit_despawn, "$1:despawn()", unit)
OH_INPUT(8, unit_revive, "$1:revive($2)", unit, number)
OH_INPUT(9, unit_move, "host.move($1, $2, $3)", unit, point, point)
OH_INPUT(10, unit_walk, "$1:walk($2)", unit, vec3)
OH_INPUT(11, unit_control, "host.control($1, $2)", unit, flag)
OH_INPUT(12, unit_set, "$1:set($2, $3)", unit, attribute, number)
OH_INPUT(13, unit_change, "$1:change($2, $3)", unit, attribute, number)
OH_INPUT(14, unit_add_tag, "$1:add_tag($2)", unit, tag)
OH_INPUT(15, unit_remove_tag, "$1:remove_tag($2)", unit, tag)

OH_INPUT(16, unit_damage, "$1:damage($2, $3)", unit, number, hit_def, hit_out)
OH_INPUT(17, units_damage, "host.group($1):damage($2, $3)", units, number, hit_def, hit_out)
OH_INPUT(18, unit_heal, "$1:heal($2, $3)", unit, number, heal_def, number_out)
OH_INPUT(19, unit_knockback, "$1:knockback({ source = $2, $*3 })", unit, unit, knockback_def)
OH_INPUT(20, unit_send, "$1:send($2, $3)", unit, signal, send_def)
OH_INPUT(21, unit_cue, "$1:cue($2, { tags = $3 })", unit, text, tags, length)
OH_INPUT(22, unit_contact, "$1:contact($2, $3, $4)", unit, unit, point, text)

OH_INPUT(23, unit_apply, "$1:apply($2, $3)", unit, definition, apply_def, instance_out)
OH_INPUT(24, unit_remove, "$1:remove($2, $?3)", unit, definition, count)
OH_INPUT(25, unit_dispel, "$1:dispel($2)", unit, tag)
OH_INPUT(26, unit_give, "$1:give($2, $3)", unit, definition, count)
OH_INPUT(27, unit_take, "$1:take($2, $3)", unit, definition, count)
OH_INPUT(28, unit_place, "$1:spawn($2, $3)", unit, definition, place_def, instance_out)

OH_INPUT(29, instance_remove, "$1:remove()", instance)
OH_INPUT(30, instance_set_level, "$1:set_level($2)", instance, number)
OH_INPUT(31, instance_extend, "$1:extend($2)", instance, time)
OH_INPUT(32, instance_enable, "$1:enable($2)", instance, flag)
OH_INPUT(33, instance_release_held, "$1:release_held()", instance)
OH_INPUT(34, instance_cancel_held, "$1:cancel_held()", instance)
OH_INPUT(35, instance_set, "$1:set({ $2 })", instance, one_field)
OH_INPUT(36, instance_contact, "host.contact($1, $2, $3, $4)", instance, unit, point, text)

OH_INPUT(37, unit_grant, "$1:grant($2, $3)", unit, definition, slot)
OH_INPUT(38, unit_revoke, "$1:revoke($2)", unit, definition)
OH_INPUT(39, unit_activate, "$1:activate($2, $3)", unit, skill, cast_def)
OH_INPUT(40, unit_release, "$1:release($2)", unit, skill)
OH_INPUT(41, unit_aim, "$1:aim($2, { $*3 })", unit, skill, cast_def)
OH_INPUT(42, unit_confirm, "$1:confirm($2)", unit, skill)
OH_INPUT(43, unit_cancel, "$1:cancel($2)", unit, skill)
OH_INPUT(44, unit_cancel_tagged, "$1:cancel($2)", unit, tag)
OH_INPUT(45, unit_recharge, "$1:recharge($2, $3)", unit, skill, number)

OH_INPUT(46, world_reseed, "host.reseed($1)", word)

#undef OH_INPUT
