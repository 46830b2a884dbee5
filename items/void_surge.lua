local surge = require "helpers.surge"

item "VoidSurge" {
  description = "Void weapons deal 10% more damage; 17%, 22% and 25% with more stacks.",
  ModifyOutgoingDamage = surge "Damage.Element.Void",
}
