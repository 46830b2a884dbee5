#include "rules/compile/compiler.h"

bool oh_compile_error(oh_compiler *c, oh_code code, oh_place place, const char *format, ...)
{
    oh_text message = {.allocator = c->rules->arena.allocator};
    const oh_declaration *declaration = c->declaration;
    oh_text_format(&message, "%s", oh_form_name(declaration->form));
    if (declaration->name)
        oh_text_format(&message, " \"%s\"", declaration->name);
    /* A message that begins with a space goes on from the declaration's name. */
    if (format[0] != ' ')
        oh_text_format(&message, ": ");
    va_list arguments;
    va_start(arguments, format);
    oh_text_vformat(&message, format, arguments);
    va_end(arguments);
    c->report->out_of_memory |= message.failed || c->text.failed;
    oh_report_error(c->report, code, place.file ? place : declaration->place, "%s", oh_text_string(&message));
    oh_text_free(&message);
    return false;
}

bool oh_compile_out_of_memory(oh_compiler *c)
{
    c->report->out_of_memory = true;
    return false;
}

oh_text *oh_compile_text(oh_compiler *c)
{
    oh_text_clear(&c->text);
    return &c->text;
}

void *oh_compile_allocate(oh_compiler *c, size_t size)
{
    void *block = oh_arena_zeroed(&c->rules->arena, size);
    c->report->out_of_memory |= !block;
    return block;
}

const char *oh_compile_string(oh_compiler *c, const char *text)
{
    const char *copy = oh_arena_string(&c->rules->arena, text);
    c->report->out_of_memory |= !copy;
    return copy ? copy : "";
}

const oh_node *oh_compile_keep(oh_compiler *c, const oh_node *nodes, uint32_t count)
{
    if (c->node_count > OH_MOST_NODES)
        return NULL;
    c->node_count += count;
    if (c->node_count > OH_MOST_NODES) {
        oh_compile_error(c, OH_CODE_LIMIT, nodes->place, "the project's formulas pass the limit of %d parts",
                         OH_MOST_NODES);
        return NULL;
    }
    const oh_node *kept = oh_arena_copy(&c->rules->arena, nodes, count * sizeof *nodes);
    c->report->out_of_memory |= !kept;
    return kept;
}

const oh_symbol *oh_compile_lookup(oh_compiler *c, const char *name, uint32_t meanings, oh_place place)
{
    const oh_symbol *symbol = oh_rules_find(c->rules, name, meanings);
    if (!symbol) {
        oh_rules_explain_one_of_many(c->rules, name, meanings, c->report->error_count, oh_compile_text(c));
        oh_compile_error(c, OH_CODE_UNKNOWN_NAME, place, "%s", oh_text_string(&c->text));
    }
    return symbol;
}

bool oh_compile_expect_table(oh_compiler *c, const oh_syntax *syntax, const char *what, oh_place place)
{
    return syntax->kind == OH_SYNTAX_TABLE ||
           oh_compile_error(c, OH_CODE_WRONG_TYPE, place, "'%s' takes a table, { ... }, but got %s", what,
                            oh_syntax_phrase(syntax));
}

oh_place oh_place_of(const oh_syntax *syntax, oh_place otherwise)
{
    return syntax->place.file ? syntax->place : otherwise;
}
