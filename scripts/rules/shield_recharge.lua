item "ShieldRecharge" {
  description = "After 7 s without damage, the shield refills in 2 s.",
  inherit = false,
  items = { "ShieldTrickle" },
  OnDamaged = self.owner:apply "RecentlyDamaged",
}

effect "RecentlyDamaged" { duration = 7, grants = { "Status.RecentlyDamaged" } }

item "ShieldTrickle" {
  description = "The part of ShieldRecharge that refills. It sleeps while there is nothing to do.",
  inherit = false,
  active_while = all(none(self.owner:has "Status.RecentlyDamaged"), below(self.owner.Shield, self.owner.MaxShield)),
  period = 0.25,
  resume = "restart",
  OnTick = self.owner:change("Shield", self.owner.MaxShield / 8),
}
