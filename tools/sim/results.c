/* The tallies of some seeds, and the shard files that carry them between machines. */
#include "sim.h"

#include <stdlib.h>
#include <string.h>

enum { SHARD_FORMAT = 1 };

void results_open(struct results *results, json_t *setup, const char *folder)
{
    size_t count = json_array_size(json_object_get(setup, "alternatives"));
    *results = (struct results){.setup = json_incref(setup),
                                .folder = folder ? valid_utf8(folder) : NULL,
                                .tallies = need_memory(calloc(count, sizeof(struct tally))),
                                .count = count};
}

void results_free(struct results *results)
{
    for (size_t i = 0; i < results->count; i++)
        tally_free(&results->tallies[i]);
    free(results->tallies);
    free(results->planned.items);
    free(results->played.items);
    free(results->folder);
    json_decref(results->setup);
}

bool add_seeds(struct list *ranges, struct seed_range range)
{
    struct seed_range *each = ranges->items;
    uint64_t first = range.first;
    uint64_t end = range.first + range.count;
    bool overlaps = false;
    size_t kept = 0;
    size_t place = 0;
    if (!range.count)
        return false;
    for (size_t i = 0; i < ranges->count; i++) {
        uint64_t other_end = each[i].first + each[i].count;
        if (other_end < first || each[i].first > end) {
            place += other_end < first;
            each[kept++] = each[i];
            continue;
        }
        overlaps |= each[i].first < range.first + range.count && range.first < other_end;
        first = each[i].first < first ? each[i].first : first;
        end = other_end > end ? other_end : end;
    }
    ranges->count = kept;
    *(struct seed_range *)list_insert(ranges, sizeof range, place) = (struct seed_range){first, end - first};
    return overlaps;
}

uint64_t count_seeds(const struct list *ranges)
{
    const struct seed_range *each = ranges->items;
    uint64_t count = 0;
    for (size_t i = 0; i < ranges->count; i++)
        count += each[i].count;
    return count;
}

json_t *seeds_json(const struct list *ranges)
{
    const struct seed_range *each = ranges->items;
    json_t *list = json_array();
    for (size_t i = 0; i < ranges->count; i++)
        json_array_append_new(list, json_pack("{sI sI}", "first", (json_int_t)each[i].first, "last",
                                              (json_int_t)(each[i].first + each[i].count - 1)));
    return list;
}

json_t *shard_json(const struct results *results)
{
    json_t *tallies = json_array();
    for (size_t i = 0; i < results->count; i++)
        json_array_append_new(tallies, tally_json(&results->tallies[i]));
    return need_memory(json_pack("{si sO ss? so so so}", "shard_format", SHARD_FORMAT, "setup", results->setup,
                                 "folder", results->folder, "planned", seeds_json(&results->planned), "played",
                                 seeds_json(&results->played), "tallies", tallies));
}

static bool read_seeds(const json_t *list, struct list *ranges, bool *overlaps)
{
    size_t i;
    json_t *range;
    json_array_foreach(list, i, range) {
        json_int_t first;
        json_int_t last;
        if (json_unpack(range, "{sI sI}", "first", &first, "last", &last) || first < 0 || last < first ||
            (uint64_t)last > LARGEST_SEED)
            return false;
        *overlaps |= add_seeds(ranges, (struct seed_range){(uint64_t)first, (uint64_t)(last - first + 1)});
    }
    return json_is_array(list);
}

/* What tells two setups apart, or NULL. */
static const char *difference(const json_t *setup, const json_t *other)
{
    static const char *const keys[][2] = {{"version", "another version of onhit"},
                                          {"encounter", "another encounter"},
                                          {"hero", "another hero"},
                                          {"seconds", "another --seconds"}};
    for (size_t i = 0; i < COUNT(keys); i++)
        if (!json_equal(json_object_get(setup, keys[i][0]), json_object_get(other, keys[i][0])))
            return keys[i][1];
    const json_t *ours = json_object_get(setup, "alternatives");
    const json_t *theirs = json_object_get(other, "alternatives");
    for (size_t i = 0; json_array_size(ours) == json_array_size(theirs) && i < json_array_size(ours); i++) {
        const json_t *a = json_array_get(ours, i);
        const json_t *b = json_array_get(theirs, i);
        if (json_equal(json_object_get(a, "with"), json_object_get(b, "with")) && !json_equal(a, b))
            return "different rules";
    }
    return json_equal(setup, other) ? NULL : "other alternatives";
}

static bool add_parsed(struct results *results, const char *path, json_t *shard)
{
    json_t *setup = json_object_get(shard, "setup");
    const json_t *tallies = json_object_get(shard, "tallies");
    size_t count = json_array_size(tallies);
    if (!json_object_get(shard, "shard_format"))
        return complain(false, "'%s' is not a shard; make one with onhit sim --shard I/N --json", path);
    if (number_at(shard, "shard_format") != SHARD_FORMAT)
        return complain(false, "'%s' comes from another version of onhit", path);
    if (!count || count > MOST_ALTERNATIVES + 1 || count != json_array_size(json_object_get(setup, "alternatives")) ||
        !json_is_object(json_array_get(json_object_get(setup, "alternatives"), 0)))
        return complain(false, "'%s' is damaged", path);
    if (!results->setup)
        results_open(results, setup, json_string_value(json_object_get(shard, "folder")));
    const char *differs = difference(results->setup, setup);
    if (differs)
        return complain(false, "'%s' comes from %s than the first file, so they cannot be merged", path, differs);
    bool overlaps = false;
    bool sound = read_seeds(json_object_get(shard, "planned"), &results->planned, &(bool){false}) &&
                 read_seeds(json_object_get(shard, "played"), &results->played, &overlaps);
    if (overlaps)
        return complain(false, "'%s' overlaps an earlier file, so some fights would count twice", path);
    for (size_t i = 0; sound && i < count; i++)
        sound = tally_add_json(&results->tallies[i], json_array_get(tallies, i)) &&
                tally_fights(&results->tallies[i]) == count_seeds(&results->played);
    return sound || complain(false, "'%s' is damaged", path);
}

/* A shell on Windows may put a byte-order mark before what it redirects. */
static json_t *load(FILE *stream, json_error_t *error)
{
    int first = getc(stream);
    if (first != 0xef || getc(stream) != 0xbb || getc(stream) != 0xbf)
        ungetc(first, stream);
    return json_loadf(stream, 0, error);
}

bool add_shard(struct results *results, const char *path)
{
    FILE *stream = is_folder(path) ? NULL : fopen(path, "rb");
    if (!stream)
        return complain(false, "there is no file '%s' that can be read", path);
    json_error_t error;
    json_t *shard = load(stream, &error);
    fclose(stream);
    if (!shard)
        return complain(false, "%s:%d: this is not a whole shard in UTF-8 JSON: %s", path, error.line, error.text);
    bool added = add_parsed(results, path, shard);
    json_decref(shard);
    return added;
}
