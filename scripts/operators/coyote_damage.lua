item "CoyoteDamage" {
  description = "A melee hit waits 6 frames before it lands. Dodge in that time, and it never does.",
  ReceiveHit = { priority = 10, when = hit:is "Damage.Melee", self.owner:apply "Threatened", hit:hold(6 / 60) },
  OnTagAdded = { when = event:is "Status.Dodging", self:cancel_held() },
}

effect "Threatened" {
  description = "A hit is about to land. An AI dodges if it notices in time.",
  duration = 6 / 60,
  grants = { "Status.Threatened" },
}
