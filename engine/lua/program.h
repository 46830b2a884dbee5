/* The files behind a rule set. They are kept, so that any thread can run them again for a VM of its own. */
#ifndef OH_LUA_PROGRAM_H
#define OH_LUA_PROGRAM_H

#include "rules/rules.h"

/* All that comes of running a self-contained file. */
typedef struct oh_file_result {
    const char *declarations; /* Packed; NULL until the file has come through a reload unchanged. */
    size_t size;
    double instructions, bytes; /* What it spent of the load's budgets. */
} oh_file_result;

typedef struct oh_file {
    const char *path; /* As messages show it. */
    const char *text; /* UTF-8, terminated, with no byte-order mark. */
    size_t size;
    const char *code; /* Its bytecode; NULL until compiled, or if it does not compile. */
    size_t code_size;
    oh_file_result result;
    uint32_t layer;
    bool is_module;          /* It runs only if required, or is a sheet. */
    bool is_self_contained;  /* It only declares, and gives no function to a rule. */
    bool shares_module;      /* With another file, so it may see what that one put there. */
    bool has_scenarios;      /* Its scenarios are the rule set's, */
    bool declares_scenarios; /* and there are some. */
} oh_file;

struct oh_program {
    OH_ARRAY(oh_file) files;
    uint32_t sorted_count; /* The first files are in order. Those that they required or read follow. */
    const char *root;      /* The folder that `require` reads from; NULL for none. */
    const char *shown;     /* What messages put before a path inside it. */
    oh_files storage;
    oh_logger log;
    uint32_t function_count;
    struct oh_function {
        const struct oh_routine *routine; /* NULL if only Lua can run it. */
        bool is_brief;                    /* It is sure to end before Lua would count its instructions. */
    } * functions;
    bool is_patched;
    double instructions_left, bytes_left; /* Of its load's budgets, for a guest. */
    _Atomic(struct oh_vm *) spare;
    _Atomic(struct oh_runner *) runner;
    oh_allocator allocator;
};

/* loader.c: NULL when memory ran out. */
oh_program *oh_program_create(oh_arena *arena);

/* files.c: each reports its own failures. Text goes in `arena`. */
bool oh_file_from_memory(const oh_source *source, oh_arena *arena, oh_report *report, oh_file *file);
bool oh_file_read(const oh_files *files, const char *path, const char *shown, oh_arena *arena, oh_report *report,
                  oh_file *file);
/* By the ending of its name. */
bool oh_is_sheet(const char *path);
/* Adds what `def` names, with onhit.lua first, the rest in order of path, and then its scenario file. */
void oh_program_gather(oh_program *program, const oh_rules_def *def, oh_arena *arena, oh_report *report);
/* Adds the file unless it is there, and leaves no other with scenarios. */
void oh_program_add_scenarios(oh_program *program, const char *path, oh_arena *arena, oh_report *report);
/* Sets `sorted_count`. */
void oh_program_count_sorted(oh_program *program);
/* OH_NONE if it has no such file. */
uint32_t oh_program_find(const oh_program *program, const char *path);

/* version.c: false, with the cause in the report, if Lua must not be used. */
bool oh_lua_is_ours(const oh_allocator *allocator, oh_report *report);

/* tweak_files.c */
bool oh_is_tweak(const char *path);
void oh_program_read_tweaks(oh_rules *rules, oh_report *report);

#endif
