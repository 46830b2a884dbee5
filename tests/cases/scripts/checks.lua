-- What the scenario files share. It declares nothing, so each file keeps its own definitions.
local checks = {}

---@param message string
---@param ... string Each must appear in the message.
function checks.mentions(message, ...)
  for _, text in ipairs { ... } do
    expect(message:find(text, 1, true) ~= nil, true, ("%q is not in: %s"):format(text, message))
  end
end

---Expects this source to be a load error.
---@param source string
---@param ... string Each must appear in the message.
---@return string message
function checks.refused(source, ...)
  local ok, message = reload(source)
  expect(ok, false, source)
  checks.mentions(message, ...)
  return message
end

---Takes the errors so far, and expects exactly one.
---@param ... string Each must appear in it.
---@return string message
function checks.one_error(...)
  local found = errors()
  expect(#found, 1, table.concat(found, "\n"))
  checks.mentions(found[1], ...)
  return found[1]
end

---Expects a verb's answer to be a refusal.
---@param expected string
---@param ok any
---@param reason? string
function checks.refusal(expected, ok, reason)
  expect(not ok and reason, expected)
end

---@param members any A group or a list.
---@return any[]
function checks.listed(members)
  local list = {}
  for i, member in ipairs(members) do
    list[i] = member
  end
  return list
end

---Spawns the calling file's Dummy, and gives it these items in this order.
---@param ... string
---@return any unit
function checks.holding(...)
  local unit = spawn "Dummy"
  for _, name in ipairs { ... } do
    unit:give(name)
  end
  return unit
end

---Rounds a position to the millimetre, which hides how far short of a surface a thing stops.
---@param at number[]
---@return number[]
function checks.rounded(at)
  local result = {}
  for i = 1, 3 do
    result[i] = math.floor(at[i] * 1000 + 0.5) / 1000
  end
  return result
end

return checks
