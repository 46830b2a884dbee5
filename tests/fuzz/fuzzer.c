/* One target under libFuzzer, which passes over these options of ours:
 *
 *   --target=NAME     which one
 *   --corpus=FOLDER   first write its seeds there, and its dictionary to FOLDER.dict
 *   --seconds=N       stop after this much CPU time */
#include "../c/properties/runner.h"
#include "fuzz.h"

#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

int LLVMFuzzerInitialize(const int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static const fuzz_target *target;
static const char *corpus;
static double seconds;
static text donor; /* The words and all the seeds. */
static FILE *donor_stream;
static int complaints; /* Standard error, before libFuzzer closes it. */

static void complain(const char *cause)
{
    (void)dprintf(complaints, "%s\n", cause);
}

static void keep_seed(const char *data, size_t size)
{
    char name[32];
    (void)snprintf(name, sizeof name, "seed-%016llx", (unsigned long long)XXH3_64bits(data, size));
    write_file(corpus, name, data, size);
    (void)fwrite(data, 1, size, donor_stream);
}

static void write_dictionary(void)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s.dict", corpus);
    FILE *stream = fopen(path, "w");
    REQUIRE(stream, "%s cannot be written", path);
    (void)fputc('"', stream);
    for (const char *letter = target->words; *letter; letter++)
        (void)fprintf(stream, *letter == ' ' ? "\"\n\"" : "\\x%02x", (unsigned char)*letter);
    (void)fputs("\"\n", stream);
    (void)fclose(stream);
}

static const char *option(char **arguments, const char *prefix, const char *otherwise)
{
    for (; *arguments; arguments++)
        if (strncmp(*arguments, prefix, strlen(prefix)) == 0)
            return *arguments + strlen(prefix);
    return otherwise;
}

int LLVMFuzzerInitialize(const int *count, char ***arguments)
{
    (void)count;
    const char *name = option(*arguments, "--target=", "");
    for (const named_target *each = fuzz_targets; each->name; each++)
        target = strcmp(each->name, name) == 0 ? each->target : target;
    if (!target) {
        for (const named_target *each = fuzz_targets; each->name; each++)
            (void)puts(each->name);
        exit(*name ? EXIT_FAILURE : EXIT_SUCCESS);
    }
    complaints = dup(STDERR_FILENO);
    on_failure = complain;
    corpus = option(*arguments, "--corpus=", NULL);
    seconds = strtod(option(*arguments, "--seconds=", "inf"), NULL);
    donor_stream = open_memstream(&donor.data, &donor.size);
    for (int i = 0; i < 20; i++)
        (void)fprintf(donor_stream, " %s\n", target->words);
    if (corpus) {
        add_seed = keep_seed;
        target->make_seeds();
        write_dictionary();
    }
    (void)fclose(donor_stream);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    target->try((const char *)data, size);
    /* libFuzzer's own limit is by the wall clock. This signal asks it to sum up and stop. */
    if ((double)clock() / CLOCKS_PER_SEC > seconds)
        (void)raise(SIGUSR1);
    return 0;
}

static void mutate_in_place(uint8_t *data, size_t size)
{
    uint8_t *copy = malloc(size);
    while (LLVMFuzzerMutate(memcpy(copy, data, size), size, size) != size)
        continue;
    memcpy(data, copy, size);
    free(copy);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    dice d = {seed};
    if (target->is_text && dice_percent(&d, 90))
        return mutate_tokens((text){(char *)data, size}, room, donor, &d);
    size_t skipped = target->dull_part && dice_percent(&d, 95) ? target->dull_part((const char *)data, size) : 0;
    if (!target->dull_part || size == skipped || dice_percent(&d, 15))
        return skipped + LLVMFuzzerMutate(data + skipped, size - skipped, room - skipped);
    /* The binary formats give their blocks' lengths, so most changes of size are refused at once. */
    mutate_in_place(data + skipped, size - skipped);
    return size;
}
