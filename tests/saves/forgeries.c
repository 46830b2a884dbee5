/* Sound saves that no play would give. Each would take minutes to load if a cost grew with the square of its size. */
#include "support.h"

#include <stdlib.h>
#include <string.h>

enum { COPIES = 400000 };

static const char script[] = "slot 'Primary' {} ability 'Jab' {} unit 'Monk' {}\n"
                             "item 'Diary' { state = { pages = list(2) }, OnApply = self.state.pages:push(true) }";

static oh_world *world;
static oh_unit monk;

static void set_up(void)
{
    world = world_under(rules_from(script));
    const oh_rules *rules = oh_world_rules(world);
    MUST(oh_unit_spawn(world, oh_find_unit_kind(rules, "Monk"), NULL, &monk));
    MUST(oh_unit_grant(world, monk, oh_find_definition(rules, "Jab"), oh_find_slot(rules, "Primary")));
    MUST(oh_unit_give(world, monk, oh_find_definition(rules, "Diary"), 1));
}

static void tear_down(void)
{
    oh_world_destroy(world);
}

static void put_count(FILE *out, size_t count)
{
    for (; count >= 0x80; count >>= 7)
        (void)fputc((int)(count & 0x7f) | 0x80, out);
    (void)fputc((int)count, out);
}

#define BYTES(literal) ((file){literal, sizeof(literal) - 1})

static char *last_of(file in, file wanted)
{
    for (size_t at = in.size - wanted.size; at > 0; at--)
        if (memcmp(in.data + at, wanted.data, wanted.size) == 0)
            return in.data + at;
    property_fails("the save is not laid out as this test expects");
}

/* Puts many copies of `item` at the front of a list of one. `block` is the one-byte length around it, or NULL. */
static void load_with_copies(file save, const char *block, const char *list, file item)
{
    file forged = {0};
    FILE *out = open_memstream(&forged.data, &forged.size);
    const char *next = save.data;
    if (block) {
        enum { LONGER_COUNT = 2 };
        (void)fwrite(next, 1, (size_t)(block - next), out);
        put_count(out, (size_t)*block + COPIES * item.size + LONGER_COUNT);
        next = block + 1;
    }
    (void)fwrite(next, 1, (size_t)(list - next), out);
    put_count(out, COPIES + 1);
    for (int i = 0; i < COPIES; i++)
        (void)fwrite(item.data, 1, item.size, out);
    (void)fwrite(list + 1, 1, (size_t)(save.data + save.size - list - 1), out);
    (void)fclose(out);
    reseal(forged);
    MUST(oh_world_load(world, forged.data, forged.size, NULL));
    free(forged.data);
    free(save.data);
}

static uint32_t ability_count(void)
{
    uint32_t count;
    MUST(oh_unit_abilities(world, monk, NULL, &count));
    return count;
}

START_TEST(bindings_without_a_holder_are_dropped)
{
    uint64_t before = hash_of(world);
    file save = save_of(world);
    load_with_copies(save, NULL, last_of(save, BYTES("\1\0\0Jab\0")), BYTES("\0\x63\1Jab\0\0"));
    ck_assert_uint_eq(hash_of(world), before);
}
END_TEST

START_TEST(an_ability_that_is_bound_over_and_over_is_revoked_at_once)
{
    file save = save_of(world);
    load_with_copies(save, NULL, last_of(save, BYTES("\1\0\0Jab\0")), BYTES("\0\0Jab\0\0"));
    ck_assert_uint_eq(ability_count(), 1);
    MUST(oh_unit_revoke(world, monk, oh_find_definition(oh_world_rules(world), "Jab")));
    ck_assert_uint_eq(ability_count(), 0);
}
END_TEST

START_TEST(a_list_that_is_too_long_keeps_its_newest)
{
    file save = save_of(world);
    char *block = last_of(save, BYTES("\1Diary\0")) + sizeof "\1Diary";
    load_with_copies(save, block, last_of(save, BYTES("pages\0\1\1")) + sizeof "pages" + 1, BYTES("\2\0"));
    oh_rules *rules = oh_world_rules(world);
    oh_instance diary;
    oh_field pages;
    MUST(oh_unit_find(world, monk, oh_find_definition(rules, "Diary"), &diary));
    MUST(oh_instance_get(world, diary, "pages", &pages));
    ck_assert_double_eq(pages.number, 2);
    file again = save_of(world);
    last_of(again, BYTES("pages\0\1\2\2\0\2\1"));
    free(again.data);
}
END_TEST

TCase *forgery_tests(void)
{
    TCase *group = tcase_create("forgeries");
    tcase_add_checked_fixture(group, set_up, tear_down);
    tcase_add_test(group, bindings_without_a_holder_are_dropped);
    tcase_add_test(group, an_ability_that_is_bound_over_and_over_is_revoked_at_once);
    tcase_add_test(group, a_list_that_is_too_long_keeps_its_newest);
    return group;
}
