item "HeavyFirst" {
  description = "Of the hits that arrive together, the heavy ones land first.",
  ReceiveHit = { priority = 5, unless = hit:is "Reaction.Heavy", hit:defer() },
}
