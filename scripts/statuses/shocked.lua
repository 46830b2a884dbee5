local settings = require "settings"

effect "Shocked" {
  description = "Cannot attack, and takes lightning damage twice a second, for 1.5 s.",
  tags = { "Debuff" },
  grants = { "Debuff", "Status.Shocked" },
  blocks = { "Ability.Attack" },
  duration = 1.5,
  period = 0.5,
  state = { health = required },
  OnTick = self.owner:damage(self.state.health, { tags = { "Damage.Type.Lightning", "Damage.OverTime" } }),
}

local discharge = {
  when = at_least(self.stacks, settings.shocks_to_discharge),
  self.owner:apply("Shocked", { state = { health = self.state.health } }),
  self:remove(),
}

effect "Shocks" {
  description = "Fade after 12 s. At 10 they discharge, and the target is Shocked.",
  tags = { "Debuff" },
  duration = 12,
  stacking = {},
  state = { health = required },
  OnApply = discharge,
  OnStack = discharge,
}
