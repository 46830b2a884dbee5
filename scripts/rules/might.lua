local settings = require "settings"

local heavy = choose(hit:is "Swing.Heavy", settings.heavy_multiplier, 1)

item "Might" {
  description = "Attack power raises your typed damage, heavy attacks double it, and all but status ticks may crit.",
  ModifyOutgoingDamage = {
    when = hit:is "Damage.Type",
    hit:set { data = { power = (1 + self.owner.AttackPower) * heavy } },
    hit:scale(hit.data.power),
  },
  BeforeDamage = {
    when = hit:is "Damage.Type",
    unless = hit:is "Damage.OverTime",
    chance = self.owner.CritChance,
    luck = self.owner.Rerolls,
    hit:set { crit = true },
  },
}
