local pause_by_shells_left = curve { [0] = 0.5, [3] = 1.1 }

ability "Burst" {
  description = "Fire 5 pellets for 100% damage each. Holds 4 shells.",
  tags = { "Ability.Attack.Ranged" },
  charges = 4,
  cooldown = 0.8,
  recharge_delay = pause_by_shells_left(self.charges),
  recharge_while = none(self.owner:has "State.Attacking"),
  steps = {
    times(5, {
      self.owner
        :enemies({ ray = 25, toward = self.at, nearest = 1 })
        :damage(self.owner.Damage, { tags = { "Damage.Weapon" }, proc = 0.5 }),
    }),
    wait(0.5),
  },
}
