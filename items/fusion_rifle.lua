item "FusionRifle" {
  description = "A Void rifle that charges before it fires, and gains nothing from weak spots.",
  inherit = false,
  abilities = { Primary = "FusionBolt", ["Weapon.Reload"] = "Reload" },
}
