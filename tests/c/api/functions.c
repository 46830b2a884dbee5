/* Most rule functions run as routines, outside Lua. One that takes `...` always runs in Lua, so the same text is played
 * both ways, and all that a host can see must be the same: the state, the log, explanations and each error's words. */
#include "support.h"

#include <stdio.h>

enum { SEEDS = 150, FUNCTIONS = 12, DEEPEST = 4, SLIP_PER_MILLE = 15 };

/* In these, $ and a letter stands for one of that letter's forms. The first `plain` of each hold no other. */
static const struct forms {
    char letter;
    uint32_t plain;
    const char *forms; /* Parted by |. */
} language[] = {
    {'n', 24,
     "0|1|2|3|-1|7|200|0.5|2.0|-0.0|-2.5|1e3|x|x|y|SIZE|tuning.gain|shared|self.stacks|self.state.n|hit.amount|"
     "hit.data.power|#self.state.seen|math.random()|$u.Health|$u.Might|$u.level|$u:count 'Mark'|$u:stacks 'Burn'|$p.x|"
     "$p[2]|($n + $n)|($n - $n)|($n * $n)|($n / $n)|($n // $n)|($n % $n)|($n ^ $n)|($n ^ 2)|(- $n)|($n - 1)|($n % 3)|"
     "(1 / ($n * 0))|($n * 4503599627370497)|math.min($n, $n)|math.max($n, $n, $n)|math.floor($n)|math.ceil($n)|"
     "math.abs($n)|math.sqrt($n)|clamp($n, 0, 9)|choose($b, $n, $n)|ramp($n)|($b and $n or $n)|(STEPS[$n] or 4)|#STEPS|"
     "(tuning[$t] or 6)|twice($n)|tuning.lesser($n, $n)|math.max(both($n))|math.random(3)|now()|distance($u, $p)|#$g|"
     "$g.size|({ $n, $n })[2]|({ a = $n, b = 1 }).a|math.sin($n)|($n & 3)|#$t|sum($g)|factorial(3)|math.log($n)|"
     "math.exp($n)|math.atan($n, $n)"},
    {'b', 6,
     "true|false|hit.crit|self.state.on|hit:is 'Fire'|roll(0.5)|($n < $n)|($n <= $n)|($n > 1)|($n >= 2.0)|($n < 3)|"
     "($n <= 0)|($n == $n)|($n ~= 2)|($n == 0.5)|($u == $u)|($t == $t)|($t ~= 'Fire')|($p == $p)|($w == nil)|"
     "($w == $w)|(not $w)|($b and $b)|($b or $b)|$u.alive|$u:has($t)|above($n, $n)|same($w, $w)|all($b, $w)|any($w)|"
     "none($b, $b)|$g:contains($u)|self.state.seen:contains($n)|($t < $t)|self:is 'Mark'|$u:can_activate 'Dash'"},
    {'u', 6,
     "self.owner|self.owner|hit.target|hit.source|who|self.source|$g.first|$g[$n]|self.state.who|($b and $u or $u)"},
    {'t', 7, "'Fire'|'Mark'|'Mark'|KEY|self.state.word|hit.via|self.name|$u.name|$u.team|($t .. '')|tostring($n)"},
    {'p', 3, "self.owner.at|hit.point|SPOT|$u.facing|{ $n, $n }|{ $n, $n, $n }|$u:offset { 1, $n, 0 }|self.state.at"},
    {'g', 2,
     "self.owner:enemies()|self.owner:enemies(NEAR)|$u:enemies { within = $n, except = $u }|$u:allies {}|"
     "$u:enemies { nearest = 1, of = $p }|$u:enemies { where = function(unit) return unit.Health > $n end }"},
    {'w', 17,
     "nil|false|'10'|{}|hit|self|self.state|hit.data|hit.tags|hit.knockback|STEPS|twice|ramp|_ENV[KEY]|"
     "math.maxinteger|Class|self.state.seen|$n|$b|$u|$t|$p|$g|$u[KEY]|$u.heal|$u:find 'Burn'|both($n)"},
    {'o', 1,
     "proc = 0|source = $u|crit = $w|tags = $t|tags = { $t, 'Fire' }|tags = hit.tags|pools = hit.pools|"
     "knockback = $n|knockback = { distance = $n, direction = $p }|data = { power = $n }|data = hit.data|"
     "falloff = { by = ramp }|falloff = { from = $p }|point = $p|bonuses = $b|delay = $n|[KEY] = $w|$w"},
    {'s', 3,
     "self.owner:damage(1, QUIET)|x, y = y, x|self.state.seen:clear()|y = self.state.seen.random or 0|x = $n|y = "
     "$n|who = $u|x, y = both($n)|"
     "self.state.n = $n|self.state.on = $b|self.state.who = $u|self.state.word = $t|self.state.at = $p|"
     "self:set { n = $n, word = $t, who = $w }|self.state.seen:push($n)|self.state.seen:push($w)|hit.amount = $n|"
     "hit.crit = $b|hit.data.power = $n|hit:scale($n)|hit:add($n, 'Best')|boost(hit, $n)|hit:tag($t)|$u:heal($n)|"
     "$u:damage($n, { $o })|$u:damage(2, { $o, $o })|$u:heal(1, tuning)|$u:damage(1, { proc = 1, crit = true, proc = 0 "
     "})|$u:damage(1, raised { proc = 0 })|$u:damage(1, { tags = 'Fire', crit = false })|$g:damage(1, { $o "
     "})|$g:add_tag($t)|$u:change('Might', $n)|"
     "$u:damage($n, { tags = 'Fire', proc = 2 })|$u:damage(-1)|$u:heal($n, { pool = 'Health' })|"
     "$u:remove('Burn', $b and 1 or 2)|$u:damage($n, $b and QUIET or NEAR)|$u:change 'Might'|$u:add_tag('Mark', 1)|"
     "$u:apply 'Burn'|$u:apply('Burn', { stacks = $n, state = { heat = $n } })|$u:remove('Burn', $n)|$u:move($p)|"
     "self.state.word = select(2, $u:apply 'Ward')|do local _, why = $u:activate 'Dash' self.state.word = why end|"
     "$u:send('Saw', { n = $n })|$u:knockback($n)|self.state.word = $u:cue($t)|$u:heal($w, $w, $w)|$u.heal($w, 1)|"
     "do local t = {} t.proc = $n t.crit = $b t.proc = $w $u:damage(1, t) end|tuning.gain = $n|$u.Might = $n|"
     "if $b then $s end|if $b then $s end|if $w then $s else $s end|if $b then $s $s elseif $b then $s end|"
     "for i = 1, 3 do x = x + i $s end|for i = $n % 4, 2, STEPS[$n] or -1 do y = i $s end|for i = $n, $n, $n do y = i "
     "break end|for i = 3, 1, -1 do $s if $b then break end "
     "end|"
     "for i, unit in ipairs($g) do x, who = i, unit $s end|for _, step in ipairs(STEPS) do y = step $s end|"
     "for _, v in ipairs(self.state.seen) do self.state.on = v == x end|for _, v in pairs(STEPS) do x = v $s end|"
     "for _ in ipairs($w) do $s end|while x < 5 do x = x + 2 end|repeat y = y + 1 until y > 3|if $b then return end|"
     "if $b then return $w end|if $b then return hit:scale($n) end|if $b then print($w, x, y) end|"
     "if $b then error 'stop' end|assert($w)"},
    {0}};

static const char preamble[] =
    "tags { 'Fire', 'Mark' } bucket 'Best' { keep = 'highest' } hit_fields { power = 1 } event 'Saw' { n = 0 }\n"
    "attribute 'Might' { base = 3 } pool 'Health' { max = 1e6 }\n"
    "ability 'Dash' { cooldown = 1 } effect 'Ward' { duration = 1, requires = self.owner:has 'Mark' }\n"
    "effect 'Burn' { duration = 2, stacking = { limit = 9 }, state = { heat = 1 } }\n"
    "local SIZE, STEPS, SPOT, NEAR, QUIET = 4, { 2, 0.5, 3 }, { 1, 2, 0 }, { within = 2 }, { proc = 0 }\n"
    "local ramp, tuning, Class = curve { 1, 2, 4 }, { gain = 1.5 }, setmetatable({}, { __index = STEPS })\n"
    "shared = 5 local KEY = 'gain'\n"
    "local function hidden(value) return value end\n"
    "local function raised(options) options.proc = options.proc + 1 return options end\n"
    "local function twice(n) return 2 * n end\n"
    "local function both(n) return n, n + 1 end\n"
    "local function boost(hit, n)\n hit:scale(n)\n end\n"
    "local function factorial(n) if n <= 1 then return 1 end return n * factorial(n - 1) end\n"
    "local function sum(group) local n = 0 for _, u in ipairs(group) do n = n + u.Might end return n end\n"
    "function tuning.lesser(a, b) if a < b then return a end return b end\n"
    "local state = { n = 1, on = false, who = self.owner, word = 'Fire', at = { 0, 1, 0 }, seen = list(4) }\n"
    "unit 'Unit' { abilities = { 'Dash' }, Saw = function(self, event@) self.owner:set('Might', event.n) end,\n"
    "  ReceiveEffect = function(self, event@) if self.owner.Might > 5 then event.duration = event[KEY] end end }\n";

static void write_form(FILE *out, dice *d, char letter, int depth)
{
    const struct forms *forms = language;
    bool slips = letter != 's' && letter != 'o' && dice_below(d, 1000) < SLIP_PER_MILLE;
    while (forms->letter != (slips ? 'w' : letter))
        forms++;
    uint32_t count = 1;
    for (const char *next = forms->forms; *next; next++)
        count += *next == '|';
    const char *next = forms->forms;
    bool plain = depth >= DEEPEST || (letter != 's' && letter != 'o' && dice_percent(d, 40));
    for (uint32_t skipped = dice_below(d, plain ? forms->plain : count); skipped; skipped--)
        next = strchr(next, '|') + 1;
    /* A slip is hidden from the checks of loading. */
    bool is_wrapped = slips || letter == 'p' || letter == 't';
    (void)fprintf(out, "%s%s%s", letter == 's' ? "\n;" : "", slips ? "hidden" : "", is_wrapped ? "(" : "");
    for (; *next && *next != '|'; next++) {
        if (*next == '$')
            write_form(out, d, *++next, depth + 1);
        else
            (void)fputc(*next, out);
    }
    (void)fputc(is_wrapped ? ')' : ' ', out);
}

/* An @ marks the end of each rule's parameters. The caller frees it. */
static char *write_rules(uint64_t seed)
{
    static const char *const events[] = {"BeforeDamage", "ResolveDamage", "OnHit", "ModifyOutgoingDamage"};
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    dice d = {seed};
    (void)fprintf(out, "project 'Test' { limits = { rule_instructions = 50000 } }\n%s", preamble);
    for (int i = 0; i < FUNCTIONS; i++) {
        (void)fprintf(out, "item 'Item%d' { state = state, %s = {\n when = function(self, hit@) ", i,
                      events[dice_below(&d, 10) / 3]);
        (void)fputs("local x, y, who = 1, 2.5, self.owner return roll(0.7) or ", out);
        write_form(out, &d, 'b', 1);
        (void)fputs("end,\n function(self, hit@) local x, y, who = 1, 2.5, self.owner", out);
        for (uint32_t statements = 1 + dice_below(&d, 4); statements; statements--)
            write_form(out, &d, 's', 0);
        (void)fputs("\n self.state.seen:push(x) self.state.seen:push(y) end } }\n", out);
    }
    (void)fclose(out);
    return text;
}

static oh_rules *load_with(const char *text, const char *more_parameters)
{
    char *whole;
    size_t size;
    FILE *out = open_memstream(&whole, &size);
    for (; *text; text++)
        (void)(*text == '@' ? fputs(more_parameters, out) : fputc(*text, out));
    (void)fclose(out);
    oh_source source = text_source("onhit.lua", whole);
    oh_rules *loaded;
    oh_report *report;
    oh_rules_load(&(oh_rules_def){.sources = &source, .source_count = 1}, &loaded, &report);
    const char *said = read_out(report);
    QUIETLY(loaded, "%s", said);
    free(whole);
    return loaded;
}

static void write_events(FILE *out, oh_world *of)
{
    oh_events events = oh_world_events(of);
    for (const oh_event *event = events.items; events.count && event < events.items + events.count; event++) {
        (void)fprintf(out, "%s %s %llu %llu %d %u %.17g %s\n", oh_event_type_name((oh_event_type)event->type),
                      event->name, (unsigned long long)event->unit.id, (unsigned long long)event->source.id,
                      event->reason, event->flags, event->amount, event->diagnostic ? event->diagnostic->text : "");
        for (uint32_t i = 0; i < event->term_count; i++)
            (void)fprintf(out, "  %.17g at line %d\n", event->terms[i].value, event->terms[i].line);
    }
    (void)fprintf(out, "state %llx\n", (unsigned long long)hash_of(of));
}

/* Two units with the item hit each other, beside a third. The caller frees what came of it. */
static char *play(oh_rules *loaded, uint32_t item)
{
    char *transcript;
    size_t size;
    char name[16];
    FILE *out = open_memstream(&transcript, &size);
    (void)snprintf(name, sizeof name, "Item%u", item);
    oh_world *arena = oh_world_create(loaded, &(oh_world_def){.events = OH_ALL_EVENTS, .explain = true});
    oh_unit units[3];
    for (uint32_t i = 0; i < 3; i++) {
        oh_spawn_def def = oh_default_spawn_def();
        def.at.x = i;
        def.team = i ? "Mark" : NULL;
        QUIETLY(!oh_unit_spawn(arena, oh_find_unit_kind(loaded, "Unit"), &def, &units[i]), "no unit");
        QUIETLY(i == 2 || !oh_unit_give(arena, units[i], oh_find_definition(loaded, name), 1 + i), "no item");
    }
    for (int turn = 0; turn < 6; turn++) {
        oh_hit_def blow = oh_default_hit_def();
        blow.source = turn < 5 ? units[turn % 2] : blow.source;
        oh_unit_damage(arena, units[1 - turn % 2], 3 + turn, &blow, NULL);
        oh_world_advance(arena, OH_SECOND / 4);
        write_events(out, arena);
    }
    oh_world_destroy(arena);
    (void)fclose(out);
    return transcript;
}

static void require_same(const char *in_lua, const char *as_routine, const char *text, uint32_t item)
{
    /* The two count their steps differently, so an endless loop need not be stopped on the same round. */
    if (!strcmp(in_lua, as_routine) ||
        (strstr(in_lua, "(rule_instructions)") && strstr(as_routine, "(rule_instructions)")))
        return;
    size_t line = 0;
    for (size_t i = 0; in_lua[i] == as_routine[i]; i++)
        line = in_lua[i] == '\n' ? i + 1 : line;
    (void)fputs(text, stderr);
    ck_abort_msg("Item%u: Lua gave\n%.600s\nbut the routine gave\n%.600s", item, in_lua + line, as_routine + line);
}

static void play_both_ways(const char *text, uint32_t items)
{
    oh_rules *ways[] = {load_with(text, ", ..."), load_with(text, "")};
    for (uint32_t item = 0; item < items; item++) {
        char *in_lua = play(ways[0], item);
        char *as_routine = play(ways[1], item);
        require_same(in_lua, as_routine, text, item);
        free(in_lua);
        free(as_routine);
    }
    oh_rules_release(ways[0]);
    oh_rules_release(ways[1]);
}

TEST(random_functions_do_the_same_as_routines_and_in_lua)
{
    const char *wanted = getenv("ONHIT_SEEDS");
    for (uint32_t seed = 1; seed <= (wanted ? strtoul(wanted, NULL, 10) : SEEDS); seed++) {
        char *text = write_rules(seed);
        play_both_ways(text, FUNCTIONS);
        free(text);
    }
}

/* The transcript of one rule, valid until the next call. */
static const char *play_rule(const char *limits, const char *body, bool both_ways)
{
    static char kept[1 << 16];
    char text[4096];
    (void)snprintf(text, sizeof text,
                   "project 'Test' { limits = { %s } }\n%s"
                   "item 'Item0' { state = state, BeforeDamage = function(self, hit@)\n%s\nend }",
                   limits, preamble, body);
    if (both_ways)
        play_both_ways(text, 1);
    oh_rules *loaded = load_with(text, "");
    char *transcript = play(loaded, 0);
    oh_rules_release(loaded);
    (void)snprintf(kept, sizeof kept, "%s", transcript);
    free(transcript);
    return kept;
}

TEST(a_mistake_after_an_action_is_told_by_lua_and_repeats_nothing)
{
    const char *said = play_rule("", "self.owner:change('Might', 1)\nprint(self.owner.Might > 0)", true);
    SAYS(said, "print true");
    said = play_rule("", "self.owner:change('Might', 1)\nif self.owner.Might == 4 then x = twice(hit.via) end", true);
    SAYS(said, "attempt to perform arithmetic on a nil value (local 'n')");
    SAYS(said, " in twice");
}

TEST(a_long_loop_goes_on_in_lua_and_an_endless_one_is_stopped)
{
    const char *said =
        play_rule("", "for _ = 1, 9000 do self.state.n = self.state.n + 1 end hit:add(self.state.n)", true);
    SAYS(said, "  9001 at line");
    SAYS(play_rule("", "while true do self.state.on = true end", true), "rule_instructions");
}

/* Lua's count is switched off for a function that cannot loop. Each of these can, though it has no loop of its own. */
TEST(an_endless_loop_is_stopped_behind_a_function_that_has_none)
{
    static const char *const bodies[] = {"spin()",
                                         "tuning.spin()",
                                         "local t = tuning t.spin()",
                                         "local _ = Spinner.x",
                                         "local _ = Spinner + 1",
                                         "next(SPIN_AS_KEY)()",
                                         "global_spin()",
                                         "local f = function(f) return f(f) end f(f)",
                                         "self.owner:apply 'Spin'",
                                         "::again:: goto again"};
    for (size_t i = 0; i < sizeof bodies / sizeof bodies[0]; i++) {
        char body[1024];
        (void)snprintf(
            body, sizeof body,
            "end }\nlocal function spin() while true do end end tuning.spin, global_spin = spin, spin\n"
            "local Spinner, SPIN_AS_KEY = setmetatable({}, { __index = spin, __add = spin }), { [spin] = 1 }\n"
            "item 'Spinning' { everyone = true, ReceiveEffect = { when = event:is 'Spin', spin } }\n"
            "effect 'Spin' { duration = 1 } item 'Brief' { everyone = true, BeforeDamage = function(self)\n"
            "local _ = tostring %s",
            bodies[i]);
        SAYS(play_rule("", body, false), "(rule_instructions)");
    }
}

/* With no memory to spend, Lua could not make these tables. */
TEST(everyday_functions_run_outside_lua)
{
    static const char *const bodies[] = {
        "if hit:is 'Fire' or hit.target ~= self.owner then hit.target:apply('Burn', { state = { heat = x or 1 } }) end",
        "self.owner:enemies { of = hit.target, within = 12 + SIZE }:damage(ramp(self.stacks), { tags = { 'Fire' } })",
        "for i, unit in ipairs(self.owner:enemies {}) do unit:heal(STEPS[i] * tuning.lesser(i, shared), {}) end",
        "for i = 1, math.floor(2.5) do self.state.at = { i, math.random(), hit.target.at.z } end",
        "self.state.seen:push(#self.owner:allies {}) hit.crit = roll(0.5) boost(hit, 2 ^ self.state.n)"};
    for (size_t i = 0; i < sizeof bodies / sizeof bodies[0]; i++) {
        char body[512];
        (void)snprintf(body, sizeof body, "local x %s", bodies[i]);
        const char *said = play_rule("rule_bytes = 1", body, false);
        ck_assert_msg(!strstr(said, "error"), "%s\n%.500s", body, strstr(said, "error"));
    }
    SAYS(play_rule("rule_bytes = 1", "local _ = tostring {}", false), "rule_bytes");
}
