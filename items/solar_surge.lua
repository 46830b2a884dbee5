local surge = require "helpers.surge"

item "SolarSurge" {
  description = "Solar weapons deal 10% more damage; 17%, 22% and 25% with more stacks.",
  ModifyOutgoingDamage = surge "Damage.Element.Solar",
}
