item "PersonalShieldGenerator" {
  description = "A shield of 8% of your maximum health per stack, which recharges out of danger.",
  modifiers = { { "MaxShield", add = 0.08 * self.stacks * self.owner.MaxHealth } },
  items = { "ShieldRecharge" },
  OnItemChanged = {
    when = all(event:is "PersonalShieldGenerator", above(event.change, 0)),
    self.owner:set("Shield", self.owner.MaxShield),
  },
}
