-- A project's own limits. This project is nested in another, and sees nothing of it.
attribute "Count" {}
pool "Health" { max = 100 }
event "Ping" {}
unit "Dummy" {}

local function one_error(text)
  local found = errors()
  expect(#found, 1, table.concat(found, "\n"))
  expect(found[1]:find(text, 1, true) ~= nil, true, found[1])
end

scenario("a nested project cannot require from the outer one", function()
  expect(reload [[require "checks"]], false)
end)

scenario("a container's own hits do not count against the limit on messages", function()
  local u = spawn "Dummy"
  for _ = 1, 150 do
    spawn "Dummy"
  end
  u:enemies({}):damage(1)
  expect(raised "OnDamaged", 150)
end)

item "Endless" { Ping = { repeats = true, self.owner:change("Count", 1), self.owner:send "Ping" } }

scenario("chain_depth bounds a chain", function()
  local u = spawn("Dummy", { items = { Endless = 1 } })
  u:send "Ping"
  one_error "chain_depth"
  expect(u.Count, 4)
end)

ability "Spin" { steps = { times(forever, { wait(0) }) } }
ability "Whirl" { steps = { times(forever, { self.owner:change("Count", 1) }) } }

scenario("steps that loop without letting time pass are stopped", function()
  for _, name in ipairs { "Spin", "Whirl" } do
    local u = spawn "Dummy"
    u:grant(name)
    u:activate(name)
    advance(1)
    one_error(name)
    expect(u:casting(), false)
  end
end)

effect "Mark" { duration = 1, stacking = "separate" }
item "Swarm" {
  period = 1,
  OnTick = function(self)
    for _ = 1, 70 do
      self.owner:spawn "Dummy"
    end
  end,
}

scenario("units and instances stop at their limits, and the world goes on", function()
  local u = spawn "Dummy"
  for _ = 1, 301 do
    u:apply "Mark"
  end
  one_error "instances"
  expect(u:stacks "Mark", 300)
  advance(1)
  u:give "Swarm"
  advance(3)
  one_error "units"
  expect(#u:spawned "Dummy", 199)
end)

item "Busy" {
  OnApply = function(self)
    for _ = 1, 1000 * self.stacks do
    end
  end,
}
item "Greedy" {
  OnApply = function(self)
    assert(("x"):rep(1000 * self.stacks))
  end,
}

scenario("a rule's budgets are the project's", function()
  spawn("Dummy", { items = { Busy = 1, Greedy = 1 } })
  spawn("Dummy", { items = { Busy = 10 } })
  one_error "rule_instructions"
  spawn("Dummy", { items = { Greedy = 30 } })
  one_error "rule_bytes"
end)

ability "Lent" {}
effect "Lender" { duration = forever, abilities = { "Lent" } }
effect "Filler" { duration = forever, stacking = "separate" }

scenario("a reload of the same rules does not lend what the limit of instances kept back", function()
  local u = spawn "Dummy"
  for _ = 1, 299 do
    u:apply "Filler"
  end
  u:apply "Lender"
  one_error "instances"
  u:remove "Filler"
  local before = state_hash()
  expect(reload "", true)
  expect(state_hash(), before)
end)
