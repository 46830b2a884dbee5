-- Finding units and instances as saved play does.
pool "Health" { max = 100 }
unit "Dummy" {}
unit "Imp" {}
event "Call" { number = 0, life = 0 }
item "Horn" { Call = self.owner:spawn("Imp", { level = event.number, duration = event.life }) }

scenario("host.unit finds each unit while others come and go", function()
  local caller = spawn("Dummy", { items = { Horn = 1 } })
  local number, lasting = 1, {}
  -- Only every fifth stays, and the slots of the others are used again in no order.
  local function call(count)
    for _ = 1, count do
      number = number + 1
      local stays = number % 5 == 0
      caller:send("Call", { number = number, life = stays and 1000 or number * 7 % 11 + 1 })
      lasting[#lasting + 1] = stays and number or nil
    end
  end
  local function find_all()
    for _, each in ipairs(lasting) do
      expect(host.unit(each).level, each)
    end
  end
  for round = 1, 30 do
    call(round % 7 == 0 and 40 or 6)
    advance(round % 4)
    call(3)
    find_all()
  end
  local before, count, kept = snapshot(), number, #lasting
  advance(20)
  call(30)
  find_all()
  restore(before)
  number, lasting = count, table.move(lasting, 1, kept, 1, {})
  call(30)
  find_all()
end)

unit "Twin" { duration = 100 }
effect "Twin" { duration = 100, stacking = "separate" }

scenario("host.instance counts a unit's body among the effects that share its name", function()
  local twin = spawn("Twin", { level = 7 })
  twin:give "Horn"
  for level = 1, 3 do
    twin:apply("Twin", { level = level })
  end
  for nth, level in ipairs { 7, 1, 2, 3 } do
    expect(host.instance(twin, "Twin", nth).level, level)
  end
  expect({ host.instance(twin, "Twin", 5) == nil, host.instance(twin, "Imp") == nil }, { true, true })
end)
