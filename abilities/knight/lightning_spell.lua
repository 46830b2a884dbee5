local spells = require "helpers.spells"

local damage = curve { [1] = 35, [5] = 75 }

ability "LightningSpell" {
  description = "Strike one enemy with lightning that adds 5 Shocks. A crit leaves it Shocked at once.",
  extends = "Spell",
  steps = spells.call_down "LightningBolt",
  OnHit = { when = hit.crit, hit.target:apply("Shocked", { state = { health = 5 } }) },
}

projectile "LightningBolt" {
  extends = "FallingSpell",
  OnContact = event.unit:damage(damage(self.level), {
    tags = { "Damage.Type.Lightning" },
    data = { stamina = 10, shocks = 5, discharge = 8 },
  }),
}
