-- Results that must be the same to the bit for every compiler, processor and locale. A hash changes only when the
-- engine's behaviour is changed on purpose.

local function exactly(actual, expected, note) expect(("%a"):format(actual), ("%a"):format(expected), note) end

local function refused(source)
  local ok, message = reload(source)
  expect(ok, false, source)
  return message
end

attribute "X" {}
attribute "Y" {}
attribute "Compiled" { base = self.owner.X ^ self.owner.Y }
attribute "OfConstant" { base = 1.04 ^ self.owner.Y }
attribute "Interpreted" {}
item "Calculator" { OnApply = function(self) self.owner:set("Interpreted", self.owner.X ^ self.owner.Y) end }
unit "Dummy" {}

-- The correctly rounded powers. glibc's pow() is one unit off for each.
local FRACTIONAL, WHOLE = 0x1.b4689f3da95efp+0, 0x1.c7955a726750ap+4

scenario("a power is the engine's own however it is written", function()
  local x, y = 1.04, 13.6
  local constant <const> = 1.04
  local ways = {
    1.04 ^ 13.6, x ^ 13.6, 1.04 ^ y, x ^ y, constant ^ 13.6, (1.04) ^ (13.6), "1.04" ^ "13.6", x ^ "13.6", 1.04 ^ - -y,
    1.04^--[[ ^ ]]13.6, 1.04 ^ (nil or y), 1.04 ^ 13.6 ^ 1, (1.04 ^ 1) ^ 13.6, math.abs(x) ^ math.abs(y),
  }
  for i, power in ipairs(ways) do
    exactly(power, FRACTIONAL, i)
  end
  for i, power in ipairs { 2.31 ^ 4, 2.31 ^ 2 ^ 2, 2.31 ^ #"four", 2.31 ^ 2e0 ^ 2, -(-2.31 ^ 4) } do
    exactly(power, WHOLE, i)
  end
end)

scenario("a power keeps its precedence, and a caret in text is left alone", function()
  local two, list = 2, { 1, 2, 3 }
  expect({ -two ^ 2, two ^ -1, two ^ 3 ^ two, two ^ 2 * 3, two ^ 2.5 // 1, (#list) ^ 2 }, { -4, 0.5, 512, 12, 5, 9 })
  expect({ #"^3", #[[^3]], #"\"^3", ("abc"):match "^a" }, { 2, 2, 3, "a" })
end)

scenario("a power works among more constants than an instruction can name", function()
  local numbers = {}
  for i = 1, 300 do
    numbers[i] = i + 0.5
  end
  expect(reload(("local x, t = 1.04, { %s } assert(x ^ 13.6 == %a and 1.04 ^ 13.6 == x ^ 13.6 and (#t) ^ 2 == 9e4)"):format(table.concat(numbers, ","), FRACTIONAL)), true)
end)

scenario("a table's own power is called, and other values are refused", function()
  local vector = setmetatable({}, { __pow = function(a, b) return type(a) .. "^" .. type(b) end })
  expect({ vector ^ 3, 3 ^ vector, "3" ^ vector }, { "table^number", "number^table", "string^table" })
  expect(refused("local x\nreturn 3 ^ x"):match ":2: .*arithmetic on a nil value" ~= nil, true)
  expect(refused("return {} ^ 3"):match "arithmetic on a table value" ~= nil, true)
  expect(refused("return 'three' ^ 3"):match "arithmetic on a string value" ~= nil, true)
  expect(refused("item 'I' { active_while = 1.5 ^ self.stacks or 1 }"):match "cannot look into" ~= nil, true)
end)

scenario("compiled rules and functions agree to the bit", function()
  for i = 1, 200 do
    local x, y = 1 + i / 25, i % 2 == 0 and i // 8 - 5 or i / 13
    local unit = spawn("Dummy", { attributes = { X = x, Y = y }, items = { Calculator = 1 } })
    exactly(unit.Compiled, x ^ y)
    exactly(unit.Interpreted, x ^ y)
    exactly(unit.OfConstant, 1.04 ^ y)
  end
  exactly(spawn("Dummy", { attributes = { X = 1.04, Y = 13.6 } }).Compiled, FRACTIONAL)
end)

-- Each is a function of a number between 0 and 1, and the hash of its results.
local functions = {
  acos = { function(x) return math.acos(2 * x - 1) end, "84299e8acfbe8cc4" },
  asin = { function(x) return math.asin(2 * x - 1) end, "943ad2046c2f3d1f" },
  atan = { function(x) return math.atan(x - 0.3, 0.7 - x) end, "559d3345b83389a7" },
  cos = { function(x) return math.cos(9 / x) end, "44b53e66cdca2bac" },
  exp = { function(x) return math.exp(90 * x - 45) end, "0da8488bdc1f2578" },
  log = { function(x) return math.log(3 * x) end, "5160049c0215e9ab" },
  logarithm = { function(x) return math.log(x, 10) end, "a0e9518bfc92b267" },
  power = { function(x) return (9 * x) ^ (20 * x - 7) end, "3b8a7ae4d012015e" },
  sin = { function(x) return math.sin(9 / x) end, "d92be30134ea74f1" },
  tan = { function(x) return math.tan(9 / x) end, "0a0a18fca944de0f" },
}
scenario("the mathematical functions give their pinned results", function()
  local actual, expected = {}, {}
  for name, case in pairs(functions) do
    local hash = 0
    for i = 1, 10000 do
      local digits, twos = ("%.13a"):format(case[1](i / 10001)):match "1%.(%x+)p(.*)"
      hash = (hash ~ tonumber(digits, 16) ~ tonumber(twos)) * 0x100000001b3
    end
    actual[name], expected[name] = ("%016x"):format(hash), case[2]
  end
  expect(actual, expected)
end)

scenario("the math library is the same in every build of Lua", function()
  local names = {}
  for name in pairs(math) do
    names[#names + 1] = name
  end
  expect(
    table.concat(names, " "),
    "abs acos asin atan ceil cos deg exp floor fmod huge log max maxinteger min mininteger modf pi rad random sin sqrt tan tointeger type ult"
  )
end)

scenario("text is in the order of its bytes, and its numbers have a decimal point", function()
  local words = { "b", "É", "a", "B", "i", "I" }
  table.sort(words)
  expect(table.concat(words), "BIabiÉ")
  expect({ "B" < "a", ("iI\xe9"):upper(), ("iI\xc9"):lower(), ("\xe9"):find "%a" }, { true, "II\xe9", "ii\xc9" })
  expect({ "" .. 1.5, tostring(2.0), ("%.2f %q"):format(1.5, 1.5), table.concat { 1.5 } }, { "1.5", "2.0", "1.50 0x1.8p+0", "1.5" })
  expect({ tonumber "1.5", "1.5" + 0, (tonumber "1,5") }, { 1.5, 1.5 })
  expect(refused("effect 'E' { duration = 1, period = 0.0005 }"):match "0%.0005" ~= nil, true)
end)

scenario("what is not a number is written alike whatever its sign", function()
  local nan = 0 / 0
  expect({ tostring(nan), tostring(-nan), ("%f %f"):format(nan, -nan) }, { "nan", "nan", "nan nan" })
end)

scenario("the crucible ends with its pinned numbers", function()
  local units = {}
  for level = 1, 6 do
    units[level] = spawn("Salamander", { level = level, at = { level, 0, 0 } })
  end
  advance(8)
  expect(("%a %a %s"):format(units[1].Health, units[6].Power, units[3]:find("Orbit").state.word), "0x1.d9cb99420b46ap+10 0x1.8540865c92a6p+3 I8.675 8.6753747713889")
end)
