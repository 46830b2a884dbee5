local spells = require "helpers.spells"

local damage = curve { [1] = 10, [5] = 30 }

ability "PoisonSpell" {
  description = "Call down venom that saps the health and stamina of all within 3 m, and always poisons them.",
  extends = "Spell",
  steps = spells.call_down "VenomGlob",
  OnHit = hit.target:apply("Poisoned", { state = { health = 2 + self.level, stamina = 3 } }),
}

projectile "VenomGlob" {
  extends = "FallingSpell",
  OnImpact = self.owner
    :enemies({ of = event.point, within = 3 })
    :damage(damage(self.level), { tags = { "Damage.Type.Poison" }, data = { stamina = 15 } }),
}
