-- Typed damage has crits of its own, in might.lua and damage_types.lua.
local exempt = any(hit:is "Damage.OverTime", hit:is "Damage.Type")

item "CriticalStrikes" {
  description = "Each attack may be a crit. Crits deal double damage.",
  ModifyOutgoingDamage = {
    unless = exempt,
    chance = self.owner.CritChance,
    luck = self.owner.Rerolls,
    hit:set { crit = true },
  },
  -- Last, so that it sees the crits that other rules decide on.
  BeforeDamage = { priority = -100, when = hit.crit, unless = exempt, hit:scale(2) },
}
