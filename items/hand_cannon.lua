item "HandCannon" {
  description = "A Solar revolver that deals 50% more to the head.",
  inherit = false,
  abilities = { Primary = "HandCannonShot", ["Weapon.Reload"] = "Reload" },
  items = { "WeakSpots" },
  modifiers = { { "CritModifier", override = 1.5 } },
}
