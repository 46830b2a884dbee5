#include "lua/patterns.h"

/* Lua's own limits are no higher. */
enum { MOST_CAPTURES = 32, DEEPEST = 200 };
enum { BYTES_PER_STEP = 32, OPEN = -1, POSITION = -2 };

typedef const unsigned char *text;

struct stage {
    text subject, subject_end, pattern_end;
    uint64_t steps, most_steps;
    bool malformed;
    int depth, capture_count;
    struct capture {
        text start;
        ptrdiff_t size;
    } captures[MOST_CAPTURES];
};

static bool goes_on(const struct stage *stage)
{
    return !stage->malformed && stage->steps <= stage->most_steps;
}

static text give_up(struct stage *stage)
{
    stage->malformed = true;
    return NULL;
}

/* For %a and its kin. Any other character after a % stands for itself. */
static bool is_of_class(unsigned char byte, unsigned char name)
{
    /* Each is the first and last bytes of its ranges. */
    static const char *const classes[26] = {
        ['a' - 'a'] = "azAZ",   ['c' - 'a'] = "\1\37\177\177", ['d' - 'a'] = "09", ['g' - 'a'] = "!~",
        ['l' - 'a'] = "az",     ['p' - 'a'] = "!/:@[`{~",      ['u' - 'a'] = "AZ", ['s' - 'a'] = "\t\r  ",
        ['w' - 'a'] = "azAZ09", ['x' - 'a'] = "09afAF",        ['z' - 'a'] = ""};
    int letter = name | 32;
    text range = letter >= 'a' && letter <= 'z' ? (text)classes[letter - 'a'] : NULL;
    if (!range)
        return byte == name;
    bool within = !byte && (letter == 'c' || letter == 'z');
    for (; *range; range += 2)
        within |= byte >= range[0] && byte <= range[1];
    return within == (letter == name);
}

/* Past the one character, class or set at `item`. */
static text item_end(struct stage *stage, text item)
{
    text next = item + 1 + (*item == '%');
    if (*item == '[') {
        next += *next == '^';
        /* A set's first character may be a ]. */
        for (text first = next; next < stage->pattern_end && (next == first || *next != ']');)
            next += 1 + (*next == '%');
        next++;
    }
    stage->steps += (uint64_t)(next - item) / 4;
    return next <= stage->pattern_end ? next : give_up(stage);
}

static bool is_in_set(unsigned char byte, text set, text end)
{
    bool negated = set[1] == '^';
    for (text next = set + 1 + negated; next < end - 1; next++) {
        bool is_range = *next != '%' && next[1] == '-' && next + 2 < end - 1;
        if (*next == '%' ? is_of_class(byte, next[1]) : byte >= *next && byte <= next[is_range ? 2 : 0])
            return !negated;
        next += is_range ? 2 : *next == '%';
    }
    return negated;
}

static bool fits(struct stage *stage, text at, text item, text end)
{
    stage->steps += 1 + (uint64_t)(end - item) / 4;
    if (at == stage->subject_end || !goes_on(stage))
        return false;
    if (*item == '[')
        return is_in_set(*at, item, end);
    return *item == '%' ? is_of_class(*at, item[1]) : *item == '.' || *item == *at;
}

static text match(struct stage *stage, text at, text item);

static text open_capture(struct stage *stage, text at, text item)
{
    if (stage->capture_count == MOST_CAPTURES)
        return give_up(stage);
    bool empty = item[1] == ')';
    stage->captures[stage->capture_count++] = (struct capture){at, empty ? POSITION : OPEN};
    text end = match(stage, at, item + 1 + empty);
    stage->capture_count -= !end;
    return end;
}

static text close_capture(struct stage *stage, text at, text item)
{
    int last = stage->capture_count - 1;
    while (last >= 0 && stage->captures[last].size != OPEN)
        last--;
    if (last < 0)
        return give_up(stage);
    stage->captures[last].size = at - stage->captures[last].start;
    text end = match(stage, at, item + 1);
    if (!end)
        stage->captures[last].size = OPEN;
    return end;
}

/* Each of the next three passes what the escape at *item matches, and the escape itself. */
static text pass_balanced(struct stage *stage, text at, text *item)
{
    text pair = *item + 2;
    if (stage->pattern_end - pair < 2)
        return give_up(stage);
    *item = pair + 2;
    if (*at != pair[0])
        return NULL;
    for (int depth = 1; ++at < stage->subject_end; stage->steps++) {
        depth += *at == pair[1] ? -1 : *at == pair[0];
        if (!depth)
            return at + 1;
    }
    return NULL;
}

static text pass_frontier(struct stage *stage, text at, text *item)
{
    text set = *item + 2;
    *item = *set == '[' ? item_end(stage, set) : give_up(stage);
    return *item && !is_in_set(at == stage->subject ? 0 : at[-1], set, *item) && is_in_set(*at, set, *item) ? at : NULL;
}

static text pass_captured(struct stage *stage, text at, text *item)
{
    int number = (*item)[1] - '1';
    if (number < 0 || number >= stage->capture_count || stage->captures[number].size == OPEN)
        return give_up(stage);
    *item += 2;
    struct capture capture = stage->captures[number];
    if (capture.size == POSITION || capture.size > stage->subject_end - at)
        return NULL;
    stage->steps += (uint64_t)capture.size / BYTES_PER_STEP;
    return memcmp(capture.start, at, (size_t)capture.size) == 0 ? at + capture.size : NULL;
}

/* For an item with *, + or - at `end`, which fits at least once. */
static text match_repeated(struct stage *stage, text at, text item, text end)
{
    text found = NULL;
    if (*end == '-') {
        while (!(found = match(stage, at, end + 1)) && fits(stage, at, item, end))
            at++;
        return found;
    }
    text shortest = at + (*end == '+');
    for (at = shortest; fits(stage, at, item, end);)
        at++;
    while (!(found = match(stage, at, end + 1)) && at > shortest && goes_on(stage))
        at--;
    return found;
}

static text match_items(struct stage *stage, text at, text item)
{
    for (; at && item < stage->pattern_end && goes_on(stage); stage->steps++) {
        if (*item == '(' || *item == ')')
            return (*item == '(' ? open_capture : close_capture)(stage, at, item);
        if (*item == '$' && item + 1 == stage->pattern_end)
            return at == stage->subject_end ? at : NULL;
        int escape = *item == '%' ? item[1] : 0;
        if (escape == 'b' || escape == 'f' || (escape >= '0' && escape <= '9')) {
            at = (escape == 'b' ? pass_balanced : escape == 'f' ? pass_frontier : pass_captured)(stage, at, &item);
            continue;
        }
        text end = item_end(stage, item);
        if (!end)
            return NULL;
        bool fitted = fits(stage, at, item, end);
        bool optional = *end == '*' || *end == '-' || *end == '?';
        if (fitted && (*end == '*' || *end == '+' || *end == '-'))
            return match_repeated(stage, at, item, end);
        text found = fitted && optional ? match(stage, at + 1, end + 1) : NULL;
        if (found || !(fitted || optional))
            return found;
        at += !optional;
        item = end + optional;
    }
    return at;
}

static text match(struct stage *stage, text at, text item)
{
    stage->steps++;
    if (stage->depth == DEEPEST)
        return give_up(stage);
    stage->depth++;
    text end = goes_on(stage) ? match_items(stage, at, item) : NULL;
    stage->depth--;
    return goes_on(stage) ? end : NULL;
}

static oh_rehearsal rehearse_plainly(const oh_pattern_search *search)
{
    oh_rehearsal done = {0};
    size_t size = search->pattern_size;
    for (size_t at = search->start; at + size <= search->subject_size && done.steps <= search->most_steps; at++) {
        done.steps += at % 4 == 0;
        if (size && search->subject[at] != search->pattern[0])
            continue;
        done.steps += 1 + size / BYTES_PER_STEP;
        if (memcmp(search->subject + at, search->pattern, size) == 0)
            return (oh_rehearsal){done.steps, 1, at + size};
    }
    return done;
}

oh_rehearsal oh_pattern_rehearse(const oh_pattern_search *search)
{
    if (search->plain)
        return rehearse_plainly(search);
    text subject = (text)search->subject;
    struct stage stage = {subject, subject + search->subject_size, (text)search->pattern + search->pattern_size,
                          .most_steps = search->most_steps};
    oh_rehearsal done = {0};
    for (size_t at = search->start; at <= search->subject_size && done.matches < search->most_matches;) {
        stage.capture_count = 0;
        text end = match(&stage, subject + at, (text)search->pattern);
        /* Lua passes over an empty match where the last one ended. */
        if (end && !(done.matches && end == subject + done.end)) {
            done.matches++;
            done.end = at = (size_t)(end - subject);
        } else {
            at++;
        }
        if (search->anchored || !goes_on(&stage))
            break;
    }
    done.steps = stage.steps;
    return done;
}
