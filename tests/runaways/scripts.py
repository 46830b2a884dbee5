"""Scripts that would never end, or would fill the memory. Each comes with what its refusal must say."""
from typing import NamedTuple


class Runaway(NamedTuple):
    name: str
    says: str  # A regular expression.
    rules: str
    scenario: str = ""
    encounter: bool = False  # It is played as the encounter "Fight", in place of a scenario.
    seconds: float = 2


WORLD = """
attribute "Count" {}
pool "Health" { max = 1e15 }
event "Ping" {}
unit "Dummy" {}
"""

INSTRUCTIONS = r"\({}_instructions\)"
EITHER = r"\({0}_instructions\)|\({0}_bytes\)"
MEMORY = r"\((units|instances|world_bytes|work|scenario_instructions)\)"

# Each is tried at load, in a rule and in a scenario.
LUA = {
    "an endless loop": (INSTRUCTIONS, "while true do end"),
    "an endless goto": (INSTRUCTIONS, "::again:: goto again"),
    "endless tail calls": (INSTRUCTIONS, "local function f() return f() end f()"),
    "endless recursion": (EITHER + "|limit of 1000000", "local function f() return 1 + f() end f()"),
    "recursion through the library": ("limit of 200", "local function f() return ('x'):gsub('x', f) end f()"),
    "arguments that pile up": (EITHER, "local function f(...) return f(1, ...) end f()"),
    "a loop over many arguments": (INSTRUCTIONS, """
        local function count(...) while true do select("#", ...) end end
        count(table.unpack({}, 1, 5000))"""),
    "a table that grows": (EITHER, "local t = {} while true do t[#t + 1] = 1 end"),
    "a table of tables": (EITHER, "local t = {} while true do t = { t, t } end"),
    "a table of strings": (EITHER, "local t = {} for i = 1, 1e15 do t[i] = ('x'):rep(999) .. i end"),
    "a table filled from the front": (INSTRUCTIONS, "local t = {} while true do table.insert(t, 1, 1) end"),
    "a huge range": (INSTRUCTIONS, "table.move({}, 1, 1e15, 2)"),
    "endless sorting": (EITHER, "local t = { ('x'):rep(999):byte(1, -1) } while true do table.sort(t) end"),
    "endless walking": (EITHER, "local t = { a = 1, b = 2, c = 3 } while true do for _ in pairs(t) do end end"),
    "a string that doubles": (r"\(string_bytes\)|\({}_bytes\)", "local s = 'x' while true do s = s .. s end"),
    "a huge string": (INSTRUCTIONS, "local s = ('x'):rep(1e12)"),
    "a string that grows": (EITHER + r"|\(string_bytes\)", "local s = '' while true do s = s .. 'x' end"),
    "endless copies of a string": (EITHER, "local s = ('x'):rep(60000) while true do local t = s:upper() end"),
    "endless comparing": (INSTRUCTIONS, "local a, b = ('x'):rep(60000), ('x'):rep(60000) while a <= b do end"),
    "endless comparing of zeros": (INSTRUCTIONS, "local a = ('\\0'):rep(60000) while a <= a do end"),
    "endless reading of a number": (INSTRUCTIONS, "local a = (' '):rep(60000) .. 1 while a + 0 do end"),
    "endless writing of numbers": (EITHER, "for i = 0.1, 1e15 do local s = ('%.99f'):format(i * 1e300) end"),
    "endless joining of numbers": (EITHER, "for i = 0.1, 1e15 do local s = 'x' .. i end"),
    "endless mathematics": (INSTRUCTIONS, "local x = 1.5 while true do x = 2 + math.sin(x ^ 0.3) end"),
    "endless powers": (INSTRUCTIONS, "local x = 1.5 while true do x = x ^ x ^ -x ^ x end"),
    "endless printing": (EITHER, "while true do print('again') end"),
    "a pattern that backtracks": (INSTRUCTIONS, "('a'):rep(200):find(('a*'):rep(20) .. 'b')"),
    "a pattern of options": (INSTRUCTIONS, "('a'):rep(60):match(('a?'):rep(60) .. ('a'):rep(60))"),
    "a pattern that never balances": (INSTRUCTIONS, "('('):rep(60000):gsub('%b()', '')"),
    "a search that is asked again": (INSTRUCTIONS, "local f = ('a'):rep(200):gmatch 'a*b' while true do f() end"),
    "a long empty replacement": (INSTRUCTIONS, "('a'):rep(60000):gsub('(b?)', ('%1'):rep(30000))"),
}

# Each is an item that a unit holds.
ITEMS = {
    "units that spawn one another": (MEMORY, """
        unit "Cell" { items = { Split = 1 } }
        item "Split" { period = 0.1, OnTick = self.owner:spawn "Cell" }
        item "Runaway" { OnApply = self.owner:spawn "Cell" }"""),
    "units that spawn as they appear": (r"\((messages|chain_depth)\)", """
        unit "Cell" { items = { Runaway = 1 } }
        item "Runaway" { OnApply = { self.owner:spawn "Cell", self.owner:spawn "Cell" } }"""),
    "large units that spawn one another": (r"\(world_bytes\)", """
        for i = 1, 4000 do attribute("A" .. i) {} end
        unit "Cell" { items = { Runaway = 1 } }
        item "Runaway" { period = 0.1, OnTick = self.owner:spawn "Cell" }"""),
    "units that spawn and hit all the others": (MEMORY + r"|\(messages\)", """
        unit "Cell" { items = { Runaway = 1 } }
        item "Runaway" { period = 0.1, OnTick = { self.owner:spawn "Cell", self.owner:enemies({}):damage(1) } }"""),
    "units that spawn and look for the nearest": (MEMORY, """
        unit "Cell" { items = { Runaway = 1 } }
        item "Runaway" {
          period = 0.1,
          OnTick = { self.owner:spawn "Cell", self.owner:enemies({ nearest = 1, within = 5 }):change("Count", 1) },
        }"""),
    "projectiles that split": (MEMORY, """
        projectile "Shard" { speed = 1, duration = 9, period = 0.1,
          OnTick = { repeats = true, self.owner:spawn "Shard" } }
        item "Runaway" { OnApply = self.owner:spawn "Shard" }"""),
    "effects that apply one another": (MEMORY, """
        effect "Spore" { duration = forever, stacking = "separate", period = 0.1, OnTick = self.owner:apply "Spore" }
        item "Runaway" { OnApply = self.owner:apply "Spore" }"""),
    "listeners and modifiers that double": (MEMORY, """
        effect "Spore" { duration = forever, stacking = "separate", modifiers = { { "Count", add = 1 } },
          Ping = self.owner:apply "Spore" }
        item "Runaway" { period = 0.1, OnApply = self.owner:apply "Spore", OnTick = self.owner:send "Ping" }"""),
    "a long list that is shuffled without end": (r"\(work\)|\(rule_instructions\)", """
        item "Runaway" { state = { pile = list(10000) }, OnApply = function(self)
          for i = 1, 10000 do self.state.pile:push(i) end
          while true do self.state.pile:shuffle() self.state.pile:contains(0) end end }"""),
    "delayed events that double": (MEMORY, """
        local later = self.owner:send("Ping", {}, { delay = 0.1 })
        item "Runaway" { OnApply = later, Ping = { later, later } }"""),
    "a rule that answers itself": (r"\(chain_depth\)", """
        item "Runaway" { OnApply = self.owner:send "Ping", Ping = { repeats = true, self.owner:send "Ping" } }"""),
    "a rule that answers itself twice": (r"\(messages\)", """
        local ping = self.owner:send "Ping"
        item "Runaway" { OnApply = ping, Ping = { repeats = true, ping, ping } }"""),
    "an endless loop that sets itself off": (r"\(work\)", """
        item "Runaway" { OnApply = self.owner:send "Ping", Ping = { repeats = true, function(self)
          self.owner:send "Ping" self.owner:send "Ping" while true do end
        end } }"""),
    "an endless loop on many units": (r"\(work\)", """
        unit "Cell" { items = { Stuck = 1 } }
        item "Stuck" { period = 9.99, OnTick = function() while true do end end }
        item "Runaway" { steps = { times(400, { self.owner:spawn "Cell" }) } }"""),
    "an endless loop of searches": (r"\((rule_instructions|rule_bytes|work)\)", """
        item "Runaway" { OnApply = function(self)
          for _ = 1, 20000 do self.owner:spawn "Dummy" end
          while true do self.owner:enemies { nearest = 1 } end
        end }"""),
    "a cast that restarts at the same instant": (r"\((messages|chain_depth)\)", """
        ability "Again" { steps = { wait(0) }, OnComplete = { repeats = true, self.owner:activate "Again" } }
        item "Runaway" { abilities = { "Again" }, OnApply = self.owner:activate "Again" }"""),
    "a cast that restarts from an effect's steps": (r"\(messages\)", """
        ability "Again" {}
        item "Runaway" { abilities = { "Again" }, steps = { times(forever, { self.owner:activate "Again" }) } }"""),
    "a loop of no waits": (r"\(messages\)", 'item "Runaway" { steps = { times(forever, { wait(0) }) } }'),
    "a loop of tiny waits": (r"\(instants\)", 'item "Runaway" { steps = { times(forever, { wait(1e-9) }) } }'),
    "a loop of short waits": (r"\(instants\)", 'item "Runaway" { steps = { times(forever, { wait(1e-6) }) } }'),
    "a loop of tiny delays": (r"\(instants\)", """
        local soon = self.owner:send("Ping", {}, { delay = 1e-8 })
        item "Runaway" { OnApply = soon, Ping = soon }"""),
    "a loop of tiny durations": (r"\(instants\)", """
        effect "Blink" { duration = 1e-8, OnRemove = { repeats = true, self.owner:apply "Blink" } }
        item "Runaway" { OnApply = self.owner:apply "Blink" }"""),
    "an endless loop of hits that is explained": (r"\((work|messages)\)", """
        item "Runaway" { OnApply = self.owner:damage(1), BeforeDamage = function(self, hit)
          while true do hit.target:damage(1) end
        end }"""),
}

AT_LOAD = {
    "a require cycle": ("required in a cycle", 'require "runaway"'),
    "a require from above": ("leave the project", 'require "../outside"'),
    "a require from the root": ("leave the project", 'require "/etc/outside"'),
    "a require from a drive": ("leave the project", r'require "C:\\outside"'),
    "a sheet from above": ("leave the project", 'sheet "../outside.csv"'),
    "a binary chunk": ("compiled Lua", None),
    "a formula built thousands deep": (r"\(nesting\)", "local x = self.stacks for _ = 1, 9999 do x = x + 1 end"),
    "a formula written thousands long": (r"\(nesting\)", "local x = self.stacks" + " + 1" * 9999),
    "brackets thousands deep": ("limit of 200", "local x = " + "(" * 9999 + "1" + ")" * 9999),
    "tables thousands deep": ("limit of 200", "local x = " + "{" * 9999 + "}" * 9999),
    "a formula that doubles": ("limit of 2000000 parts|\\(load_bytes\\)", """
        local x = self.stacks for _ = 1, 100 do x = x + x end
        item "I" { modifiers = { { "Count", add = x } } }"""),
    "a table that doubles": (EITHER.format("load"), 'local t = {} for _ = 1, 100 do t = { t, t } end item "I" { t }'),
    "a table that holds itself": (r"\(nesting\)", 'local t = {} t[1] = t item "I" { OnHit = t }'),
    "endless definitions": (EITHER.format("load"),
                            'for i = 1, 1e15 do item("I" .. i) { OnHit = hit.target:heal(i) } end'),
    "endless functions": (EITHER.format("load"), 'for i = 1, 1e15 do item("I" .. i) { OnHit = function() end } end'),
    "a large definition extended many times": (r"\(load_bytes\)", """
        local steps = {} for i = 1, 9000 do steps[i] = wait(1) end
        item "Base" { steps = steps } for i = 1, 9000 do item("I" .. i) { extends = "Base" } end"""),
    "many kinds of large units": (r"\(load_bytes\)", """
        for i = 1, 4000 do attribute("A" .. i) {} end for i = 1, 5000 do unit("U" .. i) {} end"""),
    "endless tags": (EITHER.format("load"), 'for i = 1, 1e15 do tags { "A.B" .. i } end'),
    "endless scenarios": (EITHER.format("load"), 'for i = 1, 1e15 do scenario("S" .. i, print) end'),
    "endless mistakes": (EITHER.format("load"), "while true do local _ = missing end"),
    "endless formulas": (EITHER.format("load"), "while true do local _ = self.stacks + 1 end"),
}

HEARTBEAT = 'item "Beat" { period = 0.001, OnTick = self.owner:damage(1) }'
BEATING = 'local unit = spawn("Dummy", { items = { Beat = 1 } }) '
SCENARIOS = {
    "waits for ever": "while true do advance(1) end",
    "waits for ever in a busy world": BEATING + "while true do advance(1) end",
    "waits for years in a busy world": BEATING + "advance(1e9)",
    "waits for years on slow rules": 'spawn("Dummy", { items = { Slow = 1 } }) advance(1e9)',
    "hits for ever": BEATING + "while true do unit:damage(1) end",
    "reads for ever": BEATING + "while unit.Count == 0 and not unit:find 'Slow' do end",
    "spawns for ever": 'while true do spawn "Dummy" end',
    "searches for ever": BEATING + """
        for _ = 1, 5000 do spawn "Dummy" end while true do unit:enemies { nearest = 1 } end""",
    "reloads for ever": 'while true do reload "" end',
    "reloads an endless loop for ever": 'while true do reload "while true do end" end',
    "hashes for ever": BEATING + "while true do state_hash() end",
    "keeps snapshots for ever": BEATING + "local kept = {} while true do kept[#kept + 1] = snapshot() end",
    "rewinds for ever": BEATING + "local kept = snapshot() while true do restore(kept) end",
    "takes errors for ever": BEATING + "while true do unit:damage(-1) errors() end",
}
SLOW = 'item "Slow" { period = 0.001, OnTick = function() for _ = 1, 3000 do end end }'


def everything():
    for name, (says, code) in LUA.items():
        yield Runaway(name + " at load", says.format("load"), code)
        yield Runaway(name + " in a rule", says.format("rule"), f'item "Runaway" {{ OnApply = function() {code} end }}',
                      'spawn("Dummy"):give "Runaway"')
        yield Runaway(name + " in a scenario", says.format("scenario"), "", code, seconds=5)
    for name, (says, rules) in ITEMS.items():
        yield Runaway(name + " in a scenario", says, rules, 'spawn("Dummy"):give "Runaway" advance(10)', seconds=5)
        yield Runaway(name + " in an encounter", says, rules + """
            encounter "Fight" { duration = 10, won_when = above(self.owner.Count, 1e15),
              steps = { self.owner:spawn("Dummy", { items = { Runaway = 1 } }) } }""", encounter=True)
    for name, (says, rules) in AT_LOAD.items():
        yield Runaway(name, says, rules or "\x1bLuaT\0\x19\x93\r\n\x1a\n")
    for name, code in SCENARIOS.items():
        yield Runaway("a scenario that " + name, EITHER.format("scenario") + "|" + MEMORY, HEARTBEAT + SLOW, code,
                      seconds=5)
