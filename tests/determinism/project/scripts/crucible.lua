-- A fight in which every number has been through a power, a logarithm or an angle, and no rounding is forgiven.
attribute "Heat" { base = 1.5, min = 1.01, max = 40 }
attribute "Power" { base = 3 * self.owner.Heat ^ 0.37 + 1.1 ^ self.level + 1.04 ^ 13.6 }
pool "Health" { max = 3000 + 10 ^ 2.5 }

effect "Kindled" {
  duration = 0.7 + 1.3 ^ -self.source.Heat,
  stacking = { limit = 9, expire = "each" },
  modifiers = { { "Heat", multiply = 1.07 ^ self.stacks } },
  ModifyIncomingDamage = hit:scale(self.stacks ^ (1 / 7)),
}

projectile "Ember" {
  speed = 9,
  duration = 2,
  OnContact = { event.unit:damage(self.owner.Power ^ 1.1), event.unit:apply "Kindled" },
}

item "Orbit" {
  period = 0.11,
  state = { angle = 0.1, word = "" },
  OnTick = function(self)
    local owner, state = self.owner, self.state
    local rival = owner:enemies({ nearest = 1 }).first
    if not rival then
      return
    end
    local bearing = math.atan(rival.at.y - owner.at.y, rival.at.x - owner.at.x)
    state.angle = state.angle + math.exp(math.random()) + math.asin(math.sin(bearing)) * math.acos(math.random())
    local reach = 2 + math.log(owner.Heat) + math.log(owner.Power, 3) + math.abs(math.tan(state.angle)) ^ 0.1
    owner:move { reach * math.cos(state.angle), reach * math.sin(state.angle), 0 }
    owner:spawn("Ember", { toward = rival.at })
    owner:enemies({ within = 9, cone = 140 }):damage(reach ^ 1.3, { falloff = { by = curve { [0] = 1, [9] = 0.3 } } })
    -- Text takes part too, since its numbers and its order are the locale's in stock Lua.
    local word = (roll(0.5) and "i" or "É"):upper() .. ("%.3f"):format(reach) .. " " .. reach
    owner:change("Heat", word < state.word and tonumber(word:match "[%d.]+") / 9 or -0.3)
    state.word = word
  end,
}

unit "Salamander" { items = { Orbit = 1 }, radius = 0.9 }

encounter "Crucible" {
  duration = 20,
  steps = {
    function(self)
      for level = 1, 6 do
        self.owner:spawn("Salamander", { level = level, at = { level, 0, 0 } })
      end
    end,
  },
  won_when = all(self.finished, same(self.owner:spawned("Salamander").size, 1)),
}
