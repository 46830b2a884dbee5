ability "RightSlash" {
  description = "Slash from the right for 25 physical damage.",
  extends = "LeftSlash",
  tags = { "Ability.Attack.Melee", "Swing.Right" },
}
