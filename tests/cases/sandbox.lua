-- What a rule's function cannot do, its budgets, and what an error in it leaves.
local checks = require "checks"

attribute "Reading" {}
pool "Health" { max = 100 }
unit "Dummy" {}
item "Double" { BeforeDamage = { priority = -1, hit:scale(2) } }

local shared = { nested = {}, 3, 1, 2 }
local object = setmetatable({}, { __index = shared })
local formula = self.stacks + 1

local function recurse(depth) return recurse(depth + 1) + 1 end

local function spin() return spin() end

-- luacheck: globals leak io os debug load coroutine pcall
-- Each is what its error must mention, then the function.
local broken = {
  ["assigns a global"] = { "state", function() leak = 1 end },
  ["writes into a file's table"] = { "state", function() shared.count = 1 end },
  ["writes into a nested table"] = { "state", function() shared.nested[1] = 1 end },
  ["overwrites a value in a file's table"] = { "state", function() shared[1] = 1 end },
  ["writes behind a metatable"] = { "state", function() object.nested.count = 1 end },
  ["inserts into a file's table"] = { "state", function() table.insert(shared, 1) end },
  ["sorts a file's table"] = { "state", function() table.sort(shared) end },
  ["changes a library"] = { "state", function() rawequal(table.move({ 1 }, 1, 1, 1, math), nil) end },
  ["keeps its hit"] = { "state", function(_, hit) shared.hit = hit end },
  ["uses a stand-in"] = { "stand-in", function() hit:scale(2) end },
  ["uses a file's formula"] = { "stand-in", function(_, hit) hit:scale(formula) end },
  ["waits"] = { "steps", function() wait(1) end },
  ["defines something"] = { "top of a file", function() item "Late" {} end },
  ["calls a scenario's function"] = { "scenario", function() advance(1) end },
  ["returns the new amount"] = { "scale", function(_, hit) return hit.amount * 2 end },
  ["puts conditions in a table"] = { "all(a, b)", function() assert(all { false }) end },
  ["loops"] = {
    "budget",
    function()
      repeat
      until false
    end,
  },
  ["loops by tail calls"] = { "budget", spin },
  ["recurses"] = { "budget", function() recurse(1) end },
  ["grows a table"] = {
    "budget",
    function()
      local t = {}
      for i = 1, math.huge do
        t[i] = { i }
      end
    end,
  },
  ["grows a string"] = {
    "budget",
    function()
      local s = "x"
      while s do
        s = s .. s
      end
    end,
  },
  ["repeats a string"] = { "budget", function() assert(("x"):rep(1e12)) end },
  ["repeats an empty string"] = { "budget", function() assert((""):rep(1e15)) end },
  ["backtracks"] = { "budget", function() assert(("a"):rep(200):find(("a*"):rep(20) .. "b")) end },
  ["unpacks a huge range"] = { "budget", function() table.unpack({}, 1, 1e15) end },
  ["moves a huge range"] = { "budget", function() table.move({}, 1, 1e15, 2) end },
  ["joins a huge range"] = {
    "budget",
    function()
      table.concat(setmetatable({}, { __index = function() return "" end }), "", 1, 1e15)
    end,
  },
  ["loops in a comparison"] = { "budget", function() table.sort({ 1, 2 }, spin) end },
  ["loops in a where"] = { "budget", function(self) self.owner:enemies { where = spin } end },
  ["acts in a where"] = {
    "only answers",
    function(self)
      self.owner:enemies { where = function(u) u:damage(1) end }
    end,
  },
  ["throws a table"] = { "not text", function() error {} end },
}
for name, case in pairs(broken) do
  item(name) { BeforeDamage = case[2] }
  scenario("a rule that " .. name .. " is stopped, and the hit goes on", function()
    local attacker = spawn("Dummy", { items = { [name] = 1, Double = 1 } })
    expect(spawn("Dummy"):damage(10, { source = attacker }).amount, 20)
    checks.one_error(case[1], name, "sandbox.lua:")
  end)
end

scenario("assigning a file's local is found at load, however deep", function()
  checks.refused(
    [[local n = 0 local function bump() n = n + 1 end item "I" { OnHit = function() bump() end }]],
    "'n'",
    "state"
  )
  checks.refused(
    [[local function counter() local n = 0 return function() n = n + 1 end end item "I" { OnHit = counter() }]],
    "state"
  )
  checks.refused([[local words = ("a b"):gmatch "%a" item "I" { OnHit = function() words() end }]], "iterator")
end)

item "Inspector" {
  state = { found = list(9) },
  OnApply = function(self)
    local found = self.state.found
    found:push(io or os or debug or load or coroutine or pcall or xpcall or collectgarbage or rawset or "none")
    local keys = {}
    for key in pairs { zeta = 1, alpha = 1, [10] = 1, [2] = 1, Mid = 1 } do
      keys[#keys + 1] = key
    end
    found:push(table.concat(keys, " "))
    local words = { "bb", "aa", "c", "ab", "a", "ba", "b" }
    table.sort(words, function(a, b) return #a < #b end)
    found:push(table.concat(words, " "))
    found:push(("%s %s %s"):format(tostring {}, print, self.owner))
    local total = 0
    local function add(_, number) total = total + number end
    for place, number in ipairs(shared) do
      add(place, number)
    end
    found:push(total + #shared)
  end,
}

scenario("a rule has no outside world, no addresses and no unsorted order, but may use its own locals", function()
  local found = spawn("Dummy"):give("Inspector").state.found
  expect(checks.listed(found), { "none", "2 10 Mid alpha zeta", "c a b bb aa ab ba", "table function Dummy#1", 9 })
end)

local function inner() error "oops" end
item "Thrower" {
  OnDamaged = {
    function(self)
      self.owner:change("Reading", 1)
      self.owner:heal(3)
      inner()
      self.owner:change("Reading", 10)
    end,
    self.owner:change("Reading", 100),
  },
}
item "Relay" { OnHit = hit.source:damage(5, { proc = 0 }) }

scenario("an error shows its traceback and chain, ends its rule, and what came before stands", function()
  local u = spawn("Dummy", { items = { Thrower = 1, Relay = 1 } })
  spawn("Dummy"):damage(1, { source = u })
  checks.one_error("oops", "in inner", "Thrower", "Relay")
  expect({ u.Reading, u.Health }, { 1, 98 })
end)

item "Diligent" {
  OnDamaged = function(self)
    local list = {}
    for i = 1, 100000 do
      list[i] = i
    end
    self.owner:change("Reading", #list)
  end,
}

scenario("each run of a rule has a fresh budget", function()
  local u = spawn("Dummy", { items = { Diligent = 1 } })
  for _ = 1, 12 do
    u:damage(1)
  end
  expect(u.Reading, 1200000)
end)

item "Hoarder" {
  state = { kept = false },
  OnDamaged = function(self, hit) self.state.kept = hit end,
}

scenario("state cannot keep a hit either", function()
  spawn("Dummy", { items = { Hoarder = 1 } }):damage(1)
  checks.one_error("kept", "hit")
end)

scenario("loading has budgets too", function()
  checks.refused([[local t = {} for i = 1, math.huge do t[i] = ("x"):rep(60000) end]], "budget")
  checks.refused([[local x = self.stacks for _ = 1, 10000 do x = x + 1 end]], "limit")
  checks.refused([[local t = {} t[1] = t item "I" { OnHit = t }]], "itself")
end)
