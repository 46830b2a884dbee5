local settings = require "settings"

item "StaminaRegeneration" {
  description = "Regain 2% of your maximum stamina four times a second.",
  active_while = below(self.owner.Stamina, self.owner.MaxStamina),
  period = settings.stamina_interval,
  resume = "restart",
  OnTick = self.owner:change("Stamina", settings.stamina_regained * self.owner.MaxStamina),
}
