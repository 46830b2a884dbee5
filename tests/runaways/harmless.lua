-- What looks like a runaway but is none, and must be left alone under the default limits.
attribute "Count" {}
pool "Health" { max = 100 }
event "Ping" {}
unit "Dummy" {}

item "Parser" {
  OnApply = function(self)
    local line = ("key = some value; "):rep(100)
    local key, value = line:match "^%s*(%w+)%s*=%s*(.-)%s*;%s*(.-)%s*(%w*)%s*(%w*)%s*$"
    local words = 0
    for _ in line:gmatch "(%a+)%s*(=?)%s*(%a*)%s*(%a*)" do
      words = words + 1
    end
    local optional = ("a"):rep(40):find(("a?"):rep(40))
    self.owner:set("Count", #key + #value + words + optional + select(2, line:gsub("%s*;%s*", "\n")))
  end,
}

scenario("a rule may use patterns with many repetitions, if they do not really backtrack", function()
  expect(spawn("Dummy", { items = { Parser = 1 } }).Count, 3 + 10 + 100 + 1 + 100)
end)

item "Scatter" {
  OnApply = function(self)
    for _ = 1, 2000 do
      self.owner:send("Ping", {}, { delay = math.random() / 1000 })
    end
  end,
  Ping = self.owner:change("Count", 1),
}

scenario("thousands of timers may fall within one millisecond", function()
  local unit = spawn("Dummy", { items = { Scatter = 1 } })
  advance(1)
  expect(unit.Count, 2000)
end)

effect "Drip" { duration = 1, stacking = { expire = "each" } }

scenario("thousands of one effect's stacks may expire within one millisecond", function()
  local unit = spawn "Dummy"
  for _ = 1, 2000 do
    unit:apply "Drip"
    advance(1e-7)
  end
  advance(2)
  expect({ unit:stacks "Drip", #errors() }, { 0, 0 })
end)

item "Hum" { steps = { times(forever, { wait(0.0001), self.owner:change("Count", 1) }) } }

scenario("a loop may wait for a tenth of a millisecond", function()
  local unit = spawn("Dummy", { items = { Hum = 1 } })
  advance(1)
  expect(unit.Count, 10000)
end)

item "Spin" { steps = { times(forever, { wait(1e-9) }) } }

scenario("once a loop of tiny waits has been refused, the world goes on", function()
  spawn("Dummy", { items = { Spin = 1 } })
  advance(1)
  expect(#errors(), 1)
  local unit = spawn("Dummy", { items = { Hum = 1 } })
  advance(0.01)
  expect(unit.Count, 100)
end)
