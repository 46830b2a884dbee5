/* Numbers and verdicts in words. */
#include "tables.h"

#include <math.h>
#include <stdlib.h>

figure plain_figure(double number)
{
    figure shown = {"-"};
    double size = fabs(number);
    if (size >= 1000 && size < 1e12)
        snprintf(shown.text, sizeof shown.text, "%.0f", number);
    else if (!isnan(number))
        snprintf(shown.text, sizeof shown.text, size < 1 ? "%.3g" : "%.4g", number);
    return shown;
}

/* One fight in many thousands must not round away to 0% or 100%. */
figure percent_figure(double share)
{
    figure shown = {"-"};
    double margin = 100 * fmin(fabs(share), fabs(1 - share));
    int decimals = margin > 1e-7 && margin < 0.1 ? (int)ceil(-log10(margin)) : 1;
    if (!isnan(share))
        snprintf(shown.text, sizeof shown.text, "%.*f%%", decimals, 100 * share);
    return shown;
}

struct measure_name compared_name(int compared)
{
    return compared ? measure_names[compared - 1] : (struct measure_name){"win_rate", "win rate"};
}

const json_t *compared_estimate(const json_t *alternative, int compared)
{
    const json_t *found = json_object_get(alternative, compared_name(compared).key);
    return compared ? json_object_get(found, "mean") : found;
}

struct sentence {
    FILE *stream;
    char *text;
    size_t size;
};

static FILE *begin(struct sentence *sentence)
{
    sentence->stream = need_memory(open_memstream(&sentence->text, &sentence->size));
    return sentence->stream;
}

static char *end(struct sentence *sentence)
{
    fclose(sentence->stream);
    return need_memory(sentence->text);
}

char *setting_sentence(const json_t *report)
{
    struct sentence sentence;
    FILE *stream = begin(&sentence);
    const json_t *alternatives = json_object_get(report, "alternatives");
    double runs = number_at(report, "runs");
    fprintf(stream, "%.0f fight%s", runs, plural(runs));
    if (runs < number_at(report, "planned_runs"))
        fprintf(stream, " of the %.0f planned", number_at(report, "planned_runs"));
    fprintf(stream, "%s, on seeds ", json_array_size(alternatives) > 1 ? " for each alternative" : "");
    size_t i;
    const json_t *each;
    json_array_foreach(json_object_get(report, "seeds"), i, each)
        fprintf(stream, "%s%.0f to %.0f", i ? ", " : "", number_at(each, "first"), number_at(each, "last"));
    fprintf(stream, ". The hero is %s", text_at(report, "hero"));
    const json_t *changes = json_object_get(json_array_get(alternatives, 0), "with");
    for (i = 0; json_is_string(json_array_get(changes, i)); i++)
        fprintf(stream, "%s%s", i ? ", " : ". With ", json_string_value(json_array_get(changes, i)));
    putc('.', stream);
    return end(&sentence);
}

char *outcome_sentence(const json_t *alternative)
{
    struct sentence sentence;
    FILE *stream = begin(&sentence);
    const json_t *rate = json_object_get(alternative, "win_rate");
    fprintf(stream, "Win rate %s (95%% interval %s to %s): %.0f won, %.0f lost",
            percent_figure(number_at(rate, "value")).text, percent_figure(number_at(rate, "low")).text,
            percent_figure(number_at(rate, "high")).text, number_at(alternative, "won"),
            number_at(alternative, "lost"));
    if (number_at(alternative, "undecided") > 0)
        fprintf(stream, ", %.0f undecided (--seconds allows more time)", number_at(alternative, "undecided"));
    putc('.', stream);
    return end(&sentence);
}

char *verdict_sentence(const json_t *alternative)
{
    static const char *const phrases[COMPARED_COUNT][2] = {{"wins less often", "wins more often"},
                                                           {"kills sooner", "kills later"},
                                                           {"deals less damage a second", "deals more damage a second"},
                                                           {"deals less damage in all", "deals more damage in all"},
                                                           {"takes less damage", "takes more damage"}};
    struct sentence sentence;
    FILE *stream = begin(&sentence);
    int real = 0;
    bool changed = false;
    for (int i = 0; i < COMPARED_COUNT; i++) {
        const json_t *change = json_object_get(json_object_get(alternative, "difference"), compared_name(i).key);
        const char *phrase = phrases[i][number_at(change, "value") > 0];
        changed |= number_at(change, "changed") > 0;
        bool goes_without_saying = i == 1 + DAMAGE_DEALT && real;
        if (!goes_without_saying && json_is_true(json_object_get(change, "real")))
            fprintf(stream, "%s%s", real++ ? ", " : "The difference is real: the hero's side ", phrase);
    }
    if (!real)
        fputs(changed ? "No clear difference: chance could explain it. More --runs would show a smaller one"
                      : "No difference in any fight",
              stream);
    putc('.', stream);
    return end(&sentence);
}

char *error_sentence(const json_t *error)
{
    double times = number_at(error, "times");
    double fights = number_at(error, "fights");
    const char *where = text_at(error, "alternative");
    return format_text("A script error, %.0f time%s in %.0f fight%s%s%s, first with seed %.0f:", times, plural(times),
                       fights, plural(fights), *where ? " of " : "", where, number_at(error, "seed"));
}

json_t *distinct_errors(const json_t *report)
{
    const json_t *alternatives = json_object_get(report, "alternatives");
    json_t *errors = need_memory(json_array());
    json_t *seen = need_memory(json_object());
    for (size_t i = 0; i < json_array_size(alternatives); i++) {
        const json_t *alternative = json_array_get(alternatives, i);
        size_t j;
        json_t *error;
        json_array_foreach(json_object_get(alternative, "errors"), j, error) {
            if (json_object_get(seen, text_at(error, "text")))
                continue;
            json_object_set_new(seen, text_at(error, "text"), json_true());
            json_t *copy = json_copy(error);
            if (json_array_size(alternatives) > 1)
                json_object_set(copy, "alternative", json_object_get(alternative, "name"));
            json_array_append_new(errors, copy);
        }
    }
    json_decref(seen);
    return errors;
}
