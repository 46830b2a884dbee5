/* oh_unit_get() and oh_unit_has() are inline. In brackets their names reach the library, which must say the same. */
#include "support.h"

typedef struct question {
    oh_unit unit;
    oh_attribute attribute;
    oh_tag tag;
} question;

/* It asks twice, since the first call may be what lets the next be answered inline. */
static void expect(question asked, oh_status status, double expected, bool held)
{
    for (int round = 0; round < 2; round++) {
        double values[] = {-1, -1};
        oh_bool has[] = {2, 2};
        GIVES(status, oh_unit_get(world, asked.unit, asked.attribute, &values[0]));
        GIVES(status, oh_unit_has(world, asked.unit, asked.tag, &has[0]));
        GIVES(status, (oh_unit_get)(world, asked.unit, asked.attribute, &values[1]));
        GIVES(status, (oh_unit_has)(world, asked.unit, asked.tag, &has[1]));
        ck_assert(values[0] == expected && values[1] == expected && has[0] == held && has[1] == held);
    }
}

static question about_a_stunned_dummy(void)
{
    question asked = {spawn("Dummy"), attribute("Power"), tag("Status")};
    apply(asked.unit, "Stunned");
    expect(asked, OH_OK, 10, true);
    return asked;
}

TEST(a_handle_that_is_stale_or_made_up_reads_nothing)
{
    question asked = about_a_stunned_dummy();
    const uint64_t ids[] = {asked.unit.id + 1, asked.unit.id + 64, asked.unit.id ^ 1ULL << 40, 1, 2, UINT64_MAX};
    for (uint32_t i = 0; i < COUNT(ids); i++)
        expect((question){{ids[i]}, asked.attribute, asked.tag}, OH_STALE_HANDLE, 0, false);
    OK(oh_unit_despawn(world, asked.unit));
    expect(asked, OH_STALE_HANDLE, 0, false);
    about_a_stunned_dummy();
    expect(asked, OH_STALE_HANDLE, 0, false);
}

TEST(an_id_that_is_made_up_or_of_another_kind_reads_nothing)
{
    question asked = about_a_stunned_dummy();
    expect((question){asked.unit, {asked.tag.id}, {asked.attribute.id}}, OH_BAD_ARGUMENT, 0, false);
    for (uint64_t id = 0; id < 200; id++)
        expect((question){asked.unit, {id}, {id}}, OH_BAD_ARGUMENT, 0, false);
}

TEST(reads_follow_the_world_as_it_grows_and_is_restored)
{
    question first = about_a_stunned_dummy();
    oh_snapshot *snapshot = NULL;
    OK(oh_world_snapshot(world, &snapshot));
    question last = first;
    for (int i = 0; i < 300; i++)
        last = about_a_stunned_dummy();
    advance(2);
    expect(first, OH_OK, 10, false);
    OK(oh_world_restore(world, snapshot));
    expect(first, OH_OK, 10, true);
    expect(last, OH_STALE_HANDLE, 0, false);
    oh_snapshot_destroy(snapshot);
}

TEST(ids_outlast_a_reload_that_moves_every_name)
{
    question asked = about_a_stunned_dummy();
    add_rules("for i = 1, 1300 do tags { 'A' .. i } attribute('A' .. i) { base = i } end");
    expect(asked, OH_OK, 10, true);
    OK(oh_unit_add_tag(world, asked.unit, tag("A299")));
    expect((question){asked.unit, attribute("Power"), tag("Status")}, OH_OK, 10, true);
    expect((question){asked.unit, attribute("A299"), tag("A299")}, OH_OK, 299, true);
    expect((question){asked.unit, attribute("A300"), tag("A300")}, OH_OK, 300, false);
}
