/* Fuzz targets. To add one, write NAME.c with a `const fuzz_target NAME_target`, and list NAME in meson.build. */
#ifndef FUZZ_H
#define FUZZ_H

#include "../c/properties/fight.h"

typedef struct fuzz_target {
    /* Takes any bytes. A fault is a crash, a sanitizer's report or a failed REQUIRE. Returns whether the input got past
     * the parser, as each seed must. */
    bool (*try)(const char *data, size_t size);
    /* Calls add_seed() with each. */
    void (*make_seeds)(void);
    /* Tokens for the dictionary, with spaces between. */
    const char *words;
    /* Mutations swap whole tokens and brackets, as suits Lua and JSON. */
    bool is_text;
    /* If set, it gives the length of an input's beginning that is seldom worth mutating. */
    size_t (*dull_part)(const char *data, size_t size);
} fuzz_target;

/* Words for the binary formats: long counts, and the high ends of doubles that are huge, tiny, negative or NaN. */
#define EDGES                                                                                                          \
    "\x7f \xff\x7f \xff\xff\xff\x07 \xff\xff\xff\xff\x0f \xff\xff\xff\xff\xff\xff\xff\xff\x7f \xef\x7f \xef\xff "      \
    "\xf0\x7f "                                                                                                        \
    "\xf8\x7f \xf0\xbf \xf0\x3f \xf0\x41 \x40\x43 \x10\x01"

typedef struct text {
    char *data;
    size_t size;
} text;

typedef struct named_target {
    const char *name;
    const fuzz_target *target;
} named_target;

/* targets.c: a NULL name ends the list. */
extern const named_target fuzz_targets[];
extern void (*add_seed)(const char *data, size_t size);

/* support.c */
/* The caller frees the data, which a zero follows. */
text read_file(const char *path);
/* Calls `visit` with the path of each file that matches. The pattern starts at the repository's root. */
void each_file(const char *pattern, void (*visit)(const char *path));
/* An empty folder of this process's own. It is emptied again by the next call, and removed at exit. */
const char *fresh_folder(void);
/* Returns its path, which is valid until the next call. */
const char *write_file(const char *folder, const char *name, const char *data, size_t size);
/* A project file with limits that keep any rules quick. */
oh_source low_limits(void);
/* Those of the saves' fixtures, which use every part of the formats. The caller releases them. */
oh_rules *fixture_rules(void);
/* Reads every entry and destroys the report. It must hold an error just if the status is OH_FAILED. */
void require_report_fits(oh_report *report, oh_status status);
/* Reads a text through, so that the sanitizer sees it. */
extern const oh_writer discard;
/* Puts a true header before the body of a save or a recording. The caller frees the data. */
text sealed(const char *magic, const char *body, size_t size);
/* Adds the body of a save or a recording after `prefix`, and uses up the file. */
void add_unsealed_seed(text prefix, oh_bytes *file);
/* Makes random calls under whatever rules the world has. */
void stir(oh_world *world, uint64_t seed, uint32_t turns);
/* Stirs, and requires that the world is sound and that its own save loads. */
void play_on(oh_world *world, uint64_t seed, uint32_t turns);

/* tokens.c: changes one token or bracket in place, taking new ones from `donor`. Returns the new size. */
size_t mutate_tokens(text input, size_t room, text donor, dice *d);

#endif
