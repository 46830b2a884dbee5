/* The report as one page, with no script and nothing fetched. */
#include "charts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char style[] =
    ":root{color-scheme:light dark;--page:#f5f6f8;--card:#fff;--ink:#1c2330;--faint:#646d7d;--rule:#e1e4ea;"
    "--hero:#2b6cd4;--foe:#d9730d;--tint:#2b6cd426;--better:#157a3d;--worse:#c0302b}\n"
    "@media(prefers-color-scheme:dark){:root{--page:#13161c;--card:#1c2029;--ink:#e4e7ed;--faint:#98a1b2;"
    "--rule:#2f3542;--hero:#6ea3f7;--foe:#f0a04b;--tint:#6ea3f733;--better:#5fd08a;--worse:#ff8078}}\n"
    "*{box-sizing:border-box}\n"
    "body{margin:0 auto;max-width:1120px;padding:28px 20px;background:var(--page);color:var(--ink);"
    "font:15px/1.45 system-ui,sans-serif;overflow-wrap:break-word}\n"
    "h1{margin:0;font-size:28px}h2{margin:28px 0 8px;font-size:19px}h3{margin:0 0 8px;font-size:15px}\n"
    "p{margin:8px 0}.note,footer,th,.doubtful{color:var(--faint)}.note,footer{font-size:13px}footer{margin-top:28px}\n"
    ".cards{display:flex;flex-wrap:wrap;gap:14px;margin:14px 0}\n"
    "section{flex:1 1 40%;min-width:min(100%,500px);padding:14px 16px;overflow-x:auto;background:var(--card);"
    "border:1px solid var(--rule);border-radius:8px}\n"
    ".wide{flex-basis:100%}.tile{flex-basis:20%;min-width:150px}.tile h3{margin:0;color:var(--faint);font-weight:400}\n"
    ".tile b{font-size:28px}.tile p{margin:0}h3::first-letter{text-transform:uppercase}\n"
    "table{width:100%;border-collapse:collapse;font-size:14px;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:5px 7px;text-align:left}th{font-size:13px;font-weight:400}td{border-top:1px solid var(--rule)}\n"
    ".number{text-align:right;white-space:pre}.better{color:var(--better)}.worse{color:var(--worse)}\n"
    ".better,.worse{font-weight:600}tr:hover td{background:var(--page)}\n"
    ".bar{display:inline-block;width:44px;height:8px;margin-left:6px;"
    "background:linear-gradient(to right,var(--hero) var(--share),var(--rule) 0)}\n"
    "code,pre{font:13px ui-monospace,monospace}code{user-select:all}pre{color:var(--worse);white-space:pre-wrap}\n"
    ".error{border-color:var(--worse)}\n"
    "details{border-top:1px solid var(--rule)}summary{padding:10px 0;cursor:pointer;font-weight:600}\n"
    "svg{display:block;width:100%;max-height:300px}svg text{fill:var(--faint);font-size:11px}\n"
    "rect,circle{fill:var(--hero)}.grid{stroke:var(--rule)}.band{fill:var(--tint)}\n"
    ".line{fill:none;stroke:var(--hero);stroke-width:2;stroke-linejoin:round}.line.foe{stroke:var(--foe)}\n"
    "path.mark{stroke:var(--ink);stroke-dasharray:3 3}text.mark{fill:var(--ink)}\n"
    "span.hero{color:var(--hero)}span.foe{color:var(--foe)}.axis{margin:-18px 0 0 34px;text-align:center}\n";

static void put_escaped(FILE *stream, const char *text)
{
    for (; *text; text++) {
        if (strchr("<>&\"'", *text))
            fprintf(stream, "&#%d;", *text);
        else
            put_text(stream, (char[]){*text, '\0'});
    }
}

static void put_between(FILE *stream, const char *before, const char *text, const char *after)
{
    fputs(before, stream);
    put_escaped(stream, text);
    fputs(after, stream);
}

static void put_sentence(FILE *stream, const char *before, char *sentence)
{
    put_between(stream, before, sentence, "</p>\n");
    free(sentence);
}

static void put_cell(FILE *stream, const struct cell *cell, bool numeric, bool command)
{
    static const char *const tones[] = {
        [NEUTRAL] = "", [DOUBTFUL] = "doubtful", [BETTER] = "better", [WORSE] = "worse"};
    fprintf(stream, "<td class='%s%s'>", numeric ? "number " : "", tones[cell->tone]);
    put_between(stream, command ? "<code>" : "", cell->text, command ? "</code>" : "");
    if (cell->has_bar)
        fprintf(stream, "<span class='bar' style='--share:%.1f%%'></span>", 100 * cell->share);
    fputs("</td>", stream);
}

static void put_table(FILE *stream, struct table table)
{
    const struct cell *cells = table.cells.items;
    size_t columns = table_columns(&table);
    if (!table.cells.count || !columns)
        return;
    fprintf(stream, "<section%s><h3>%s</h3><table>\n<tr>", table.narrow ? "" : " class='wide'", table.title);
    for (size_t i = 0; i < columns; i++) {
        bool numeric = *table.headings[i] == '>';
        fprintf(stream, "<th%s>%s</th>", numeric ? " class='number'" : "", table.headings[i] + numeric);
    }
    for (size_t i = 0; i < table.cells.count; i++) {
        fputs(i % columns ? "" : "</tr>\n<tr>", stream);
        put_cell(stream, &cells[i], *table.headings[i % columns] == '>',
                 table.ends_in_command && (i + 1) % columns == 0);
    }
    fputs("</tr></table>", stream);
    if (table.note)
        fprintf(stream, "<p class='note'>%s</p>", table.note);
    fputs("</section>\n", stream);
    table_free(&table);
}

static const int headline[] = {0, 1 + TIME_TO_KILL, 1 + DAMAGE_RATE, 1 + DAMAGE_TAKEN};

static void put_tiles(FILE *stream, const json_t *alternative)
{
    for (size_t i = 0; i < COUNT(headline); i++) {
        const json_t *estimate = compared_estimate(alternative, headline[i]);
        figure (*show)(double) = headline[i] ? plain_figure : percent_figure;
        fprintf(stream, "<section class='tile'><h3>%s</h3><b>%s</b><p class='note'>", compared_name(headline[i]).title,
                show(number_at(estimate, "value")).text);
        if (!isnan(number_at(estimate, "low")))
            fprintf(stream, "95%% interval %s to %s", show(number_at(estimate, "low")).text,
                    show(number_at(estimate, "high")).text);
        fputs("</p></section>\n", stream);
    }
}

/* Time to kill, unless too few fights were won or they all took as long. */
static enum measure most_telling(const json_t *alternative)
{
    const json_t *times = json_object_get(alternative, measure_names[TIME_TO_KILL].key);
    return number_at(times, "fights") >= 10 && number_at(times, "deviation") > 0 ? TIME_TO_KILL : DAMAGE_DEALT;
}

static void put_details(FILE *stream, const json_t *alternative)
{
    const struct measure_name *shown = &measure_names[most_telling(alternative)];
    put_sentence(stream, "<p>", outcome_sentence(alternative));
    fputs("<div class='cards'>", stream);
    put_tiles(stream, alternative);
    fprintf(stream, "</div><div class='cards'><section><h3>%s by %s</h3>",
            shown == &measure_names[TIME_TO_KILL] ? "Wins" : "Fights", shown->title);
    draw_histogram(stream, json_object_get(alternative, shown->key), shown->title);
    fputs("</section>\n<section><h3>Damage a second over time: <span class='hero'>dealt</span> and "
          "<span class='foe'>taken</span></h3>",
          stream);
    draw_timeline(stream, json_object_get(alternative, "timeline"));
    fputs("<p class='note'>The mean of the fights that are still going.</p></section>\n", stream);
    for (size_t i = 0; i < DETAIL_TABLES; i++)
        put_table(stream, detail_tables[i](alternative));
    fputs("</div>\n", stream);
}

static void put_errors(FILE *stream, const json_t *report)
{
    json_t *errors = distinct_errors(report);
    size_t i;
    const json_t *error;
    json_array_foreach(errors, i, error) {
        put_sentence(stream, "<div class='cards'><section class='error'><p>", error_sentence(error));
        put_between(stream, "<pre>", text_at(error, "text"), "</pre>");
        put_between(stream, "<code>", text_at(error, "replay"), "</code></section></div>\n");
    }
    json_decref(errors);
}

static void put_comparison(FILE *stream, const json_t *report)
{
    const json_t *alternatives = json_object_get(report, "alternatives");
    const char *mode = text_at(report, "mode");
    for (size_t i = 1; strcmp(mode, "compare") == 0 && i < json_array_size(alternatives); i++) {
        put_between(stream, "<p><b>", text_at(json_array_get(alternatives, i), "name"), ":</b> ");
        put_sentence(stream, "", verdict_sentence(json_array_get(alternatives, i)));
    }
    fputs("<div class='cards'>", stream);
    for (size_t i = 0; strcmp(mode, "sweep") == 0 && i < COUNT(headline); i++) {
        fprintf(stream, "<section><h3>%s</h3>", compared_name(headline[i]).title);
        draw_sweep(stream, alternatives, headline[i]);
        put_between(stream, "<p class='note axis'>", text_at(report, "swept"), "</p></section>\n");
    }
    put_table(stream, difference_table(report));
    put_table(stream, overview_table(report));
    fputs("</div><h2>In detail</h2>\n", stream);
    for (size_t i = 0; i < json_array_size(alternatives); i++) {
        put_between(stream, i ? "<details><summary>" : "<details open><summary>",
                    text_at(json_array_get(alternatives, i), "name"), "</summary>");
        put_details(stream, json_array_get(alternatives, i));
        fputs("</details>\n", stream);
    }
}

void write_html(FILE *stream, const json_t *report)
{
    const json_t *alternatives = json_object_get(report, "alternatives");
    fputs("<!doctype html>\n<html lang='en'><head><meta charset='utf-8'>" HTML_MARK
          "<meta name='viewport' content='width=device-width,initial-scale=1'>",
          stream);
    put_between(stream, "<title>", text_at(report, "encounter"), ": balance report</title>\n");
    fprintf(stream, "<style>\n%s</style></head><body>\n", style);
    put_between(stream, "<h1>", text_at(report, "encounter"), "</h1>\n");
    put_sentence(stream, "<p class='doubtful'>", setting_sentence(report));
    put_errors(stream, report);
    if (json_array_size(alternatives) > 1)
        put_comparison(stream, report);
    else
        put_details(stream, json_array_get(alternatives, 0));
    put_between(stream, "<footer>", text_at(report, "project"), *text_at(report, "project") ? ". " : "");
    put_between(stream, "Rules ", text_at(json_array_get(alternatives, 0), "rules"), ", ");
    put_between(stream, "played by onhit ", text_at(report, "version"), ".</footer></body></html>\n");
}
