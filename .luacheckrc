-- The language's globals come from the definitions that `onhit types` writes, so there is no second list to keep.
local types = assert(io.open ".onhit/types.lua", "run `onhit types` first"):read "*a"
local language = {}
for line in types:gmatch "[^\n]+" do
  local name = line:match "^function ([%w_]+)%(" or line:match "^([%w_]+) = "
  if name then
    language[name] = { other_fields = true }
  end
end

std = "lua54"
not_globals = { "io", "os", "debug", "load", "coroutine", "pcall" }
read_globals = language
max_line_length = 120
-- A rule's function is given `self` and its event, whether or not it needs both.
unused_args = false

-- Scenarios quote long messages and whole definitions, and some fill a table only to show that a rule may not.
files["tests/"] = { max_line_length = false }
files["tests/cases/"] = { ignore = { "241" } }

-- This one runs in plain Lua, outside the sandbox.
files["tools/bench/baseline.lua"] = { read_globals = { "os", "io" } }
