/* The rule set: every declaration and definition of a project. It never changes once loaded. */
#ifndef OH_RULES_RULES_H
#define OH_RULES_RULES_H

#include "rules/definition.h"
#include "rules/limits.h"

#include <stdatomic.h>

/* Everything that one name stands for. Each index is valid when `meanings` has its bit. */
struct oh_symbol {
    const char *name;
    uint32_t meanings;
    uint32_t tag, attribute, trigger;
    const oh_def *definition; /* An effect, item, ability, zone or projectile. */
    const oh_def *unit;       /* A unit or an encounter. */
    const oh_bucket *bucket;
    const oh_slot_def *slot;
    uint8_t words[OH_SHAPE_COUNT]; /* For each shape, 1 + the word with this name, or 0. */
    uint64_t hash;
};

/* Tags are numbered parent first, so a tag's descendants are those from it up to `end`. */
typedef struct oh_tag_def {
    uint64_t id;
    const char *name;
    uint32_t parent; /* Or OH_NONE. */
    uint32_t end;
} oh_tag_def;

/* A pool takes two attributes: itself and, next, its hidden maximum. */
typedef struct oh_attribute_def {
    uint64_t id;
    enum { OH_ROLE_PLAIN, OH_ROLE_POOL, OH_ROLE_MAXIMUM } role;
    enum { OH_FIT_CLAMP, OH_FIT_RATIO, OH_FIT_SHIFT } on_max_change;
    uint32_t fitted_cell; /* A pool's maximum when last fitted. A "ratio" pool's fraction is in the cell after. */
    bool is_public;
    const oh_node *base, *min, *max; /* A pool's base is its start. */
    const char *name;
    oh_place place;
} oh_attribute_def;

/* Notes in a unit's cells that a pool starts with this maximum, and returns what it holds of `wanted`. */
OH_INLINE double oh_pool_begin(const oh_attribute_def *pool, double *cells, double most, double wanted)
{
    cells[pool->fitted_cell] = most;
    if (pool->on_max_change == OH_FIT_RATIO)
        cells[pool->fitted_cell + 1] = most == 0 && wanted > 0;
    return oh_clamp(wanted, 0, most);
}

/* Each public id at its own index, padded to a power of two, so that checking one is a single comparison. */
typedef struct oh_id_table {
    const uint64_t *ids;
    uint64_t mask;
} oh_id_table;

typedef struct oh_trigger_def {
    const char *name;
    oh_shape shape;
    oh_audience audience;
    const char *meaning;
    oh_layout fields;
    uint64_t id;
} oh_trigger_def;

/* One named declaration, for telling what a reload changed. */
typedef struct oh_summary {
    uint32_t form;
    const char *name;
    uint64_t fingerprint;
    oh_place place;
} oh_summary;

typedef struct oh_kept_tweak {
    oh_tweak tweak;
    uint32_t form; /* Of the declaration that it changes. */
} oh_kept_tweak;

/* What the Lua layer keeps with a rule set: sources, bytecode and a spare VM. */
typedef struct oh_program oh_program;

struct oh_rules {
    oh_tag_def *tags;
    oh_attribute_def *attributes;
    uint32_t tag_count, attribute_count;
    uint32_t cell_count; /* Doubles in each unit. */
    uint32_t tag_words;
    uint64_t heard; /* The triggers that any definition listens for on its owner. */
    oh_limits limits;
    oh_id_table tag_ids, attribute_ids;
    const oh_id_list *pools, *everyones_items;

    oh_def *defs; /* Sorted by name. */
    uint32_t def_count;
    oh_def hidden[OH_KIND_END - OH_KIND_COUNT];
    oh_def blank_kind; /* For a despawned unit whose kind a reload deleted. */
    oh_trigger_def *triggers;
    oh_slot_def *slots;
    oh_bucket *buckets;
    uint32_t trigger_count, slot_count, bucket_count;
    oh_layout hit_fields;
    const oh_rule **by_identity; /* Every rule, sorted by identity. */
    uint32_t rule_count;

    oh_symbol **symbols; /* Open addressing on the name's hash. */
    uint32_t symbol_count, symbol_capacity;

    oh_limits ceiling;
    const char *name;
    oh_summary *summaries;
    uint32_t summary_count;
    oh_scenario_info *scenarios;
    uint32_t scenario_count;
    oh_kept_tweak *tweaks;
    uint32_t tweak_count;
    oh_program *program;
    void (*free_program)(oh_program *program);
    /* A guest's rule set has its own scenarios, and its own files in `guests`. All else above is the host's. */
    oh_rules *host;
    oh_program *guests;
    atomic_uint shares;
    oh_arena arena;
};

/* The one that holds the definitions. */
OH_INLINE const oh_rules *oh_rules_origin(const oh_rules *rules)
{
    return rules->host ? rules->host : rules;
}

/* The one that holds the scenarios. */
OH_INLINE oh_program *oh_rules_own_program(const oh_rules *rules)
{
    return rules->host ? rules->guests : rules->program;
}

/* An empty rule set that knows the built-in words. NULL when memory ran out. */
oh_rules *oh_rules_create(const oh_allocator *allocator);
/* Works out everything that follows from the declarations. Reports cycles. */
void oh_rules_link(oh_rules *rules, oh_report *report);
/* False when memory ran out. */
bool oh_def_cast_silhouette(oh_rules *rules, oh_def *def);

/* Notes each declaration that is new, changed or deleted. */
void oh_rules_compare(const oh_rules *before, const oh_rules *after, oh_report *report);
int oh_summary_order(const void *left, const void *right);

/* What the tweaks to a kind of unit make of an amount that its spawn gives under `key`: items or attributes. */
double oh_rules_tweaked_amount(const oh_rules *rules, const oh_symbol *kind, const oh_symbol *name, const char *key,
                               double amount);
/* For the loader only. NULL when memory ran out. */
oh_symbol *oh_rules_intern(oh_rules *rules, const char *name);
const oh_symbol *oh_rules_symbol(const oh_rules *rules, const char *name);
/* NULL unless the name has one of the meanings. */
const oh_symbol *oh_rules_find(const oh_rules *rules, const char *name, uint32_t meanings);
/* As oh_suggestion_offer(), for a word of the language, which may also be known by another name. */
void oh_suggestion_offer_word(oh_suggestion *suggestion, const char *word);
/* Appends why oh_rules_find() found nothing, with a suggestion. */
void oh_rules_explain_unknown(const oh_rules *rules, const char *name, uint32_t meanings, oh_text *out);
/* The same after `earlier` mistakes. In a large project only the first few get a suggestion, which tries every name. */
void oh_rules_explain_one_of_many(const oh_rules *rules, const char *name, uint32_t meanings, uint32_t earlier,
                                  oh_text *out);
/* Appends why a shape has no such word, with a suggestion. `fields` are its declared ones, or NULL. */
void oh_rules_explain_no_word(const oh_rules *rules, oh_shape shape, const oh_layout *fields, const char *name,
                              oh_text *out);
/* Appends why a word or an option does not work in this event, and where it does. */
void oh_rules_explain_misplaced(const oh_rules *rules, const char *name, uint64_t allowed, uint32_t trigger,
                                oh_text *out);
/* Appends that a verb's table of options has no such key, with a suggestion. */
void oh_options_explain_unknown(const oh_word *word, const oh_param *table, const char *key, oh_text *out);
const oh_rule *oh_rules_rule(const oh_rules *rules, uint64_t identity);

/* A public id is a hash of the name and its meaning, with the index in this rule set in the low bits. */
enum { OH_ID_INDEX_BITS = 20, OH_MOST_NAMES = (1 << 16) - 1, OH_LONGEST_NAME = 200, OH_MOST_POOLS = 64 };
uint64_t oh_rules_id(const oh_symbol *symbol, uint32_t meaning, uint32_t index);
/* Finds the name behind an id from any rule set, if it has one of the meanings here. */
const oh_symbol *oh_rules_find_id(const oh_rules *rules, uint64_t id, uint32_t meanings);

OH_INLINE const oh_word *oh_symbol_word(const oh_symbol *symbol, oh_shape shape)
{
    return symbol && symbol->words[shape] ? &oh_words[symbol->words[shape] - 1] : NULL;
}

/* A group has words of its own, and every action of its members. */
OH_INLINE const oh_word *oh_symbol_group_word(const oh_symbol *symbol, oh_type member)
{
    const oh_word *word = oh_symbol_word(symbol, member == OH_TYPE_UNIT ? OH_SHAPE_UNIT : OH_SHAPE_INSTANCE);
    return word && word->flags & OH_WORD_ACTS ? word : oh_symbol_word(symbol, OH_SHAPE_GROUP);
}

OH_INLINE oh_word_id oh_word_index(const oh_word *word)
{
    return (oh_word_id)(word - oh_words);
}

OH_INLINE bool oh_tag_within(const oh_rules *rules, uint32_t tag, uint32_t ancestor)
{
    return tag >= ancestor && tag < rules->tags[ancestor].end;
}

/* Whether any of `tags`, which may be NULL, is `ancestor` or descends from it. */
OH_INLINE bool oh_tags_have(const oh_rules *rules, const oh_id_list *tags, uint32_t ancestor)
{
    for (uint32_t i = 0; tags && i < tags->count; i++)
        if (oh_tag_within(rules, tags->ids[i], ancestor))
            return true;
    return false;
}

OH_INLINE oh_rule *oh_rule_ranked(const oh_def *def, uint32_t rank)
{
    return rank < def->rule_count ? &def->rules[rank] : &def->steps[rank - def->rule_count].rule;
}

/* OH_NONE if there is no such field. */
uint32_t oh_layout_find(const oh_layout *layout, const char *name);
/* Appends "has no field ...", with a suggestion. */
void oh_layout_explain_unknown(const oh_layout *layout, const char *name, oh_text *out);

/* A pool's place among the pools. */
OH_INLINE uint32_t oh_pool_number(const oh_rules *rules, uint32_t attribute)
{
    uint32_t place = 0;
    while (rules->pools->ids[place] != attribute)
        place++;
    return place;
}

OH_INLINE const oh_def *oh_rules_hidden(const oh_rules *rules, uint32_t kind)
{
    return &rules->hidden[kind - OH_KIND_COUNT];
}

#endif
