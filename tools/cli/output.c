/* Colour, diagnostics, and scripts' text made safe for where it goes. */
#include "cli.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *ink(FILE *stream, enum colour colour)
{
    static const char *const escapes[] = {"\033[0m",  "\033[1m",  "\033[2m",  "\033[31m",
                                          "\033[32m", "\033[33m", "\033[35m", "\033[36m"};
    static int coloured[STDERR_FILENO + 1]; /* 0 until it is known. */
    int descriptor = stream == stdout ? STDOUT_FILENO : STDERR_FILENO;
    if (stream != stdout && stream != stderr)
        return "";
    if (!coloured[descriptor]) {
        const char *refusal = getenv("NO_COLOR");
        const char *terminal = getenv("TERM");
        bool wanted = !(refusal && *refusal) && !(terminal && strcmp(terminal, "dumb") == 0);
        coloured[descriptor] = wanted && isatty(descriptor) ? 1 : -1;
    }
    return coloured[descriptor] > 0 ? escapes[colour] : "";
}

static bool is_control(char byte)
{
    return (unsigned char)byte < ' ' || byte == 0x7f;
}

void put_text(FILE *stream, const char *text)
{
    for (; *text; text++)
        putc(is_control(*text) && *text != '\n' && *text != '\t' ? '?' : *text, stream);
}

static void write_to_stream(void *stream, const char *text, size_t size)
{
    (void)size;
    put_text(stream, text);
}

oh_writer stream_writer(FILE *stream)
{
    return (oh_writer){write_to_stream, stream};
}

const char *plural(double count)
{
    return count == 1 ? "" : "s";
}

bool succeeded(oh_status status)
{
    if (status == OH_OUT_OF_MEMORY)
        need_memory(NULL);
    return status == OH_OK;
}

bool tells_of_runaway(const oh_event *event)
{
    return event->type == OH_EVENT_ERROR && strcmp(event->diagnostic->code, "limit") == 0;
}

void *need_memory(void *block)
{
    if (!block)
        exit(complain(EXIT_FAILED, "out of memory"));
    return block;
}

char *valid_utf8(const char *text)
{
    char *copy = need_memory(strdup(text));
    json_t *checked = json_string(text);
    for (char *next = copy; !checked && *next; next++)
        if ((unsigned char)*next > 0x7f)
            *next = '?';
    json_decref(checked);
    return copy;
}

void put_shell_word(FILE *stream, const char *word)
{
    static const char safe[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./-";
    if (*word && !word[strspn(word, safe)]) {
        fputs(word, stream);
        return;
    }
    putc('\'', stream);
    for (; *word; word++) {
        if (is_control(*word))
            fprintf(stream, "'$'\\%03o''", (unsigned)*word);
        else if (*word == '\'')
            fputs("'\\''", stream);
        else
            putc(*word, stream);
    }
    putc('\'', stream);
}

void print_diagnostic(FILE *stream, const struct project *project, const oh_diagnostic *diagnostic)
{
    char path[PATH_MAX];
    bool inside = project->found && *diagnostic->file && *diagnostic->file != '/' &&
                  strcmp(project->folder, ".") != 0 && join_path(path, project->folder, diagnostic->file) &&
                  access(path, F_OK) == 0;
    static const enum colour colours[] = {RED, YELLOW, FAINT};
    fputs(ink(stream, colours[diagnostic->severity]), stream);
    if (inside) {
        put_text(stream, project->folder);
        putc('/', stream);
    }
    put_text(stream, diagnostic->text);
    fprintf(stream, "%s\n", ink(stream, PLAIN));
}

void print_report(FILE *stream, const struct project *project, const oh_report *report)
{
    fflush(stdout);
    for (uint32_t i = 0; i < oh_report_count(report); i++)
        print_diagnostic(stream, project, oh_report_at(report, i));
}

char *format_text(const char *format, ...)
{
    char *text = NULL;
    size_t size;
    FILE *stream = need_memory(open_memstream(&text, &size));
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stream, format, arguments);
    va_end(arguments);
    fclose(stream);
    return need_memory(text);
}

int complain(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fputs("onhit: ", stderr);
    vfprintf(stderr, format, arguments);
    putc('\n', stderr);
    va_end(arguments);
    return status;
}
