#include "help/manual.h"

const oh_key_group oh_key_groups[] = {
    {"stacking", "Stacking", "stacking = { limit = 3 }", oh_stacking_keys},
    {"modifier", "A modifier", "modifiers = { { \"Power\", add = 5 } }", oh_modifier_keys, "oh.AttributeName"},
    {"cue", "A cue's variant", "cues = { { \"Step\", play = \"Splash\", tags = { \"Wet\" } } }", oh_cue_keys, "string"},
    {"hitbox", "A hitbox", "hitboxes = { Blade = { offset = { 1, 0, 0 }, radius = 0.5 } }", oh_hitbox_keys},
    {"ai", "AI", "ai = { every = 0.5, { use = \"Main\" } }", oh_ai_keys, "oh.keys.choice"},
    {"choice", "An AI's choice", "{ use = \"Main\", when = self.owner:has \"Angry\" }", oh_choice_keys},
    {"branch", "A group of steps", "{ when = self.held, wait(1) }", oh_branch_keys, "oh.Step"},
    {"wait", "Options of a wait", "wait_for(\"OnHit\", { timeout = 2 })", oh_wait_keys},
    {"strike", "Options of a strike", "strike(\"Blade\", 0.3, { again = true })", oh_strike_keys},
    {"attribute", "An attribute", "attribute \"Power\" { base = 10 }", oh_attribute_keys, .declares = true},
    {"pool", "A pool", "pool \"Health\" { max = self.owner.MaxLife }", oh_pool_keys, .declares = true},
    {"bucket", "A bucket", "bucket \"Slow\" { keep = \"lowest\" }", oh_bucket_keys, .declares = true},
    {"slot", "A slot", "slot \"Main\" {}", oh_slot_keys, .declares = true},
    {"project", "The project", "project \"Name\" { limits = { chain_depth = 32 } }", oh_project_keys, .declares = true},
    {0}};

const oh_key_shape *oh_key_shape_of(const oh_key *key)
{
    static const oh_key_shape shapes[] = {
        {"state", "table<string, any>", "{ kills = 0, victim = required, marks = list(8) }"},
        {"modifiers", "oh.keys.modifier[]", "{ { \"Power\", add = 5 } }"},
        {"abilities", "table<oh.SlotName|integer, oh.AbilityName|false>", "{ Main = \"Slash\", \"Roll\" }"},
        {"items", "table<oh.ItemName|integer, number|oh.ItemName|false>", "{ Axe = 1, \"Boots\" }"},
        {"steps", "oh.keys.branch", "{ action, wait(1), action }"},
        {"cues", "oh.keys.cue[]", "{ { \"Step\", play = \"Splash\" } }"},
        {"ai", "oh.keys.ai", "{ every = 0.5, { use = \"Main\" } }"},
        {"stacking", "\"separate\"|oh.keys.stacking", "{ limit = 3 }"},
        {"cost", "oh.Amounts", "{ Mana = 10 }"},
        {"attributes", "oh.Amounts", "{ MaxLife = 80 }"},
        {"hitboxes", "table<string, oh.keys.hitbox|false>", "{ Blade = { radius = 0.5 } }"},
        {"sees", "oh.Unit.enemies.options", "{ within = 20 }"},
        {"timeout", "number", "2"},
        {"otherwise", "oh.Action|oh.Action[]|fun(self: oh.Instance)", "self:cancel()"}};
    for (size_t i = 0; key->type == OH_TYPE_NIL && key->form != OH_KEY_TABLE && i < OH_COUNT(shapes); i++)
        if (strcmp(shapes[i].key, key->name) == 0)
            return &shapes[i];
    return NULL;
}

#define FILES OH_CALL_IN_FILES
#define STEPS OH_CALL_IN_STEPS
#define SCENARIOS OH_CALL_IN_SCENARIOS
#define EVENT_NAME "oh.EventName|oh.BuiltInEventName"
/* clang-format off */
#define SUBJECT {{"subject", "oh.Hit|oh.Unit"}, {"attribute?", "oh.AttributeName|oh.PoolName"}}

const oh_plain_call oh_plain_calls[] = {
    {"tags", FILES, "Declares tags, and their parents.", NULL, {{"names", "string[]"}}},
    {"hit_fields", FILES, "Declares the fields of hit.data, with their starting values.", NULL,
     {{"fields", "table<string, any>"}}},
    {"curve", FILES, "Makes a function that is linear between its keys and flat outside them. With interpolate = "
     "\"step\" it holds each key's value.", "oh.Curve",
     {{"keys", "{ [number]: number, interpolate?: \"linear\"|\"step\" }"}}},
    {"sheet", FILES, "Reads a spreadsheet as curves or records, by row name. Its options are interpolate, decimal and totals.",
     "table<any, any>",
     {{"path", "string"}, {"options?", "{ interpolate?: \"linear\"|\"step\", decimal?: \".\"|\",\", totals?: string[] }"}}},
    {"list", FILES, "Declares a state field that holds up to this many values.", "oh.List", {{"capacity", "integer"}}},
    {"scenario", FILES, "Declares a scenario, which plays in a fresh world.", NULL,
     {{"name", "string"}, {"play", "fun()"}}},

    {"wait", STEPS, "Waits for this long.", "oh.Wait", {{"seconds", "number"}}},
    {"wait_for", STEPS, "Waits for an event, which the next steps read as event.", "oh.Wait",
     {{"event", EVENT_NAME}, {"options?", "oh.keys.wait"}}},
    {"wait_until", STEPS, "Waits until the condition holds.", "oh.Wait",
     {{"condition", "oh.Condition"}, {"options?", "oh.keys.wait"}}},
    {"strike", STEPS, "Holds hitboxes on, and raises OnContact for each unit that they touch.", "oh.Wait",
     {{"hitboxes", "oh.HitboxName|oh.HitboxName[]"}, {"seconds", "number"}, {"options?", "oh.keys.strike"}}},
    {"commit", STEPS, "Pays the cost and the charge here, not at the start.", "oh.Wait"},
    {"times", STEPS, "Repeats steps.", "oh.Wait", {{"count", "number"}, {"steps", "oh.Step"}}},

    {"advance", SCENARIOS, "Lets time pass.", NULL, {{"seconds", "number"}}},
    {"expect", SCENARIOS, "Fails the scenario unless the two match; numbers, within 1e-9.", NULL,
     {{"actual", "any"}, {"expected", "any"}, {"note?", "any"}}},
    {"raised", SCENARIOS, "How often the event has been raised so far, heard or not.", "integer",
     {{"event", EVENT_NAME}, {"unit?", "oh.Unit"}}},
    {"force_rolls", SCENARIOS, "Decides every roll whose chance is between 0 and 1; nil makes them fair again.", NULL,
     {{"succeed?", "boolean"}}},
    {"errors", SCENARIOS, "Takes the error messages so far. One that nobody takes fails the scenario.", "string[]"},
    {"reload", SCENARIOS, "Hot reload, with this text's definitions in place of those of the same names. Gives true, "
     "or false and a message.", "boolean, string", {{"source", "string"}}},
    {"snapshot", SCENARIOS, "Keeps the world's state.", "oh.Snapshot"},
    {"restore", SCENARIOS, "Rewinds to a snapshot.", NULL, {{"snapshot", "oh.Snapshot"}}},
    {"state_hash", SCENARIOS, "Text that is equal for equal states.", "string"},
    {"explain", SCENARIOS, "How a hit, or a unit's attribute, came to its number, as text.", "string", SUBJECT},
    {"terms", SCENARIOS, "The steps of that explanation, as a list.", "oh.Term[]", SUBJECT},
    {"host.resume", SCENARIOS, "Loads a save, given as its bytes.", NULL, {{"save", "string"}}},
    {"host.reseed", SCENARIOS, "Gives the random streams another seed.", NULL, {{"seed", "integer"}}},
    {"host.unit", SCENARIOS, "The unit that the log gives this number.", "oh.Unit", {{"number", "integer"}}},
    {"host.instance", SCENARIOS, "A unit's nth oldest instance of this name, or nil.", "oh.Instance",
     {{"owner", "oh.Unit"}, {"name", "string"}, {"nth?", "integer"}}},
    {"host.group", SCENARIOS, "A group of these units.", "oh.Units", {{"units", "oh.Unit[]"}}},
    {"host.control", SCENARIOS, "Takes a unit from its AI, or gives it back.", NULL,
     {{"unit", "oh.Unit"}, {"controlled", "boolean"}}},
    {"host.move", SCENARIOS, "Puts a unit at a position and turns it to a direction, as one change.", NULL,
     {{"unit", "oh.Unit"}, {"at?", "number[]"}, {"facing?", "number[]"}}},
    {"host.contact", SCENARIOS, "Tells a projectile that it touched a unit.", NULL,
     {{"projectile", "oh.Instance"}, {"target", "oh.Unit"}, {"point?", "number[]"}, {"part?", "string"}}},
    {0}};
/* clang-format on */

const oh_shape_title oh_shape_titles[OH_SHAPE_COUNT] = {
    [OH_SHAPE_NOTHING] = {"", "", "Functions"},
    [OH_SHAPE_UNIT] = {"Unit", "unit", "A unit"},
    [OH_SHAPE_INSTANCE] = {"Instance", "self", "An instance"},
    [OH_SHAPE_GROUP] = {"Group", "group", "A group"},
    [OH_SHAPE_LIST] = {"List", "list", "A list"},
    [OH_SHAPE_POINT] = {"Point", "position", "A position"},
    [OH_SHAPE_HIT] = {"Hit", "hit", "A hit"},
    [OH_SHAPE_HEAL] = {"Heal", "event", "A heal"},
    [OH_SHAPE_KNOCKBACK] = {"Knockback", "event", "A knockback"},
    [OH_SHAPE_ARRIVAL] = {"Arrival", "event", "An arriving effect"},
    [OH_SHAPE_TAG_CHANGE] = {"TagChange", "event", "A change of tags"},
    [OH_SHAPE_ATTRIBUTE_CHANGE] = {"AttributeChange", "event", "A change of an attribute"},
    [OH_SHAPE_NOTICE] = {"Notice", "event", "A notice about an instance"},
    [OH_SHAPE_CONTACT] = {"Contact", "event", "A contact"},
    [OH_SHAPE_SIGNAL] = {"Signal", "event", "A declared event"}};

const oh_trigger_def oh_built_in_triggers[OH_BUILT_IN_TRIGGERS] = {
#define X(id, name, shape, audience, meaning) {name, OH_SHAPE_##shape, OH_HEARD_BY_##audience, meaning},
    OH_TRIGGERS(X)
#undef X
};

const struct oh_meaning_title oh_meaning_titles[OH_MEANING_COUNT] = {
    {"Effect", "effect"},         {"Item", "item"},
    {"Ability", "ability"},       {"Zone", "zone"},
    {"Projectile", "projectile"}, {"Unit", "unit"},
    {"Encounter", "encounter"},   {"Tag", "tag"},
    {"Attribute", "attribute"},   {"Pool", "pool"},
    {"Bucket", "bucket"},         {"Slot", "slot"},
    {"Event", "declared event"},  {"BuiltInEvent", "built-in event"},
    {"Hitbox", "hitbox"}};

const char *oh_operand_name(oh_op op, uint32_t index)
{
    static const char *const of_clamp[] = {"x", "low", "high"};
    static const char *const of_choose[] = {"condition", "a", "b"};
    if (op == OH_OP_CLAMP || op == OH_OP_CHOOSE)
        return (op == OH_OP_CLAMP ? of_clamp : of_choose)[index];
    if (op >= OH_OP_ALL)
        return "condition";
    return oh_operators[op].fewest == 1 ? "x" : of_choose[index + 1];
}

void oh_manual_write_events(oh_text *out, uint64_t triggers, oh_shape shape)
{
    uint32_t counts[2] = {0};
    for (uint32_t i = 0; triggers && i < OH_BUILT_IN_TRIGGERS; i++)
        counts[triggers >> i & 1] += oh_built_in_triggers[i].shape == shape;
    if (!counts[0])
        return;
    bool lists_allowed = counts[0] > 1;
    const char *separator = lists_allowed ? " Only in " : " Not in ";
    if (!counts[1])
        oh_text_format(out, " Not for this kind of event");
    for (uint32_t i = 0; counts[1] && i < OH_BUILT_IN_TRIGGERS; i++) {
        if (oh_built_in_triggers[i].shape == shape && (triggers >> i & 1) == lists_allowed) {
            oh_text_format(out, "%s%s", separator, oh_built_in_triggers[i].name);
            separator = ", ";
        }
    }
    oh_text_format(out, ".");
}

oh_status oh_text_hand_over(oh_text *text, oh_writer writer)
{
    oh_status status = text->failed ? OH_OUT_OF_MEMORY : OH_OK;
    if (status == OH_OK)
        writer.write(writer.user, oh_text_string(text), text->size);
    oh_text_free(text);
    return status;
}
