local elements = require "helpers.elements"
local spells = require "helpers.spells"

local damage = curve { [1] = 30, [5] = 70 }

ability "FireSpell" {
  description = "Call down fire that fades over 4 m. The more of it gets through, the likelier the target burns.",
  extends = "Spell",
  steps = spells.call_down "Fireball",
  OnHit = { chance = elements.share_dealt(hit), hit.target:apply("Burning", { state = { health = 3 + self.level } }) },
}

projectile "Fireball" {
  extends = "FallingSpell",
  OnImpact = self.owner:enemies({ of = event.point, within = 4 }):damage(damage(self.level), {
    tags = { "Damage.Type.Fire" },
    falloff = { by = curve { [1] = 1, [4] = 0.25 } },
  }),
}
