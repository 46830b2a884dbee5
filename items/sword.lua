item "Sword" {
  description = "A poisoned longsword, swung from the left, from the right or upward.",
  inherit = false,
  abilities = { Primary = "LeftSlash", ["Attack.Right"] = "RightSlash", Secondary = "UpwardSlash" },
  -- The animations for a swing. Of those whose tags are all present, the one with the most plays.
  cues = {
    { "Swing", play = "SwordLeft", tags = { "Swing.Left" } },
    { "Swing", play = "SwordRight", tags = { "Swing.Right" } },
    { "Swing", play = "SwordUpward", tags = { "Swing.Upward" } },
    { "Swing", play = "SwordUpwardInAir", tags = { "Swing.Upward", "State.Airborne" } },
  },
}
