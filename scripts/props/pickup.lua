zone "Pickup" {
  description = "Gives its item to the first hero who touches it.",
  radius = 1,
  affects = "all",
  state = { item = required },
  OnContact = { when = event.unit:has "Unit.Hero", event.unit:give(self.state.item), self:remove() },
}
