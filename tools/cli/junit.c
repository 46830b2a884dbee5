/* Results as JUnit XML. */
#include "cli.h"

#include <stdlib.h>
#include <string.h>

static void put_escaped(FILE *stream, const char *text, size_t size)
{
    char *valid = valid_utf8(text);
    for (const char *next = valid; next < valid + size; next++) {
        bool forbidden = (unsigned char)*next < ' ' && *next != '\n' && *next != '\t';
        /* U+FFFE and U+FFFF are valid UTF-8, but not XML. */
        bool no_character = strncmp(next, "\xef\xbf\xbe", 3) == 0 || strncmp(next, "\xef\xbf\xbf", 3) == 0;
        if (strchr("<>&\"'", *next))
            fprintf(stream, "&#%d;", *next);
        else
            putc(forbidden || no_character ? '?' : *next, stream);
        next += no_character ? 2 : 0;
    }
    free(valid);
}

static void put_attribute(FILE *stream, const char *name, const char *text)
{
    fprintf(stream, " %s=\"", name);
    put_escaped(stream, text, strcspn(text, "\n"));
    putc('"', stream);
}

void junit_begin(struct junit *junit)
{
    *junit = (struct junit){0};
    junit->cases = need_memory(open_memstream(&junit->text, &junit->size));
}

void junit_add(struct junit *junit, const char *file, const oh_scenario_info *scenario, const char *failure)
{
    FILE *stream = junit->cases;
    junit->tests++;
    junit->failures += failure != NULL;
    fputs("    <testcase", stream);
    put_attribute(stream, "classname", file);
    put_attribute(stream, "name", scenario->name);
    put_attribute(stream, "file", file);
    fprintf(stream, " line=\"%d\"%s>\n", (int)scenario->line, failure ? "" : "/");
    if (!failure)
        return;
    fputs("      <failure", stream);
    put_attribute(stream, "message", failure);
    putc('>', stream);
    put_escaped(stream, failure, strlen(failure));
    fputs("</failure>\n    </testcase>\n", stream);
}

bool junit_end(struct junit *junit, const char *path)
{
    fclose(junit->cases);
    FILE *stream = path ? fopen(path, "w") : NULL;
    if (stream)
        fprintf(stream,
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites tests=\"%d\" failures=\"%d\">\n"
                "  <testsuite name=\"onhit\" tests=\"%d\" failures=\"%d\">\n%s  </testsuite>\n</testsuites>\n",
                junit->tests, junit->failures, junit->tests, junit->failures, junit->text);
    bool written = !path || finish_writing(stream, path);
    free(junit->text);
    return written;
}
