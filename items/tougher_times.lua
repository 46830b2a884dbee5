local odds = 0.15 * self.stacks

item "TougherTimes" {
  description = "13% chance to block a hit. Each stack adds less, so it never reaches 100%.",
  ReceiveHit = { chance = odds / (1 + odds), self.owner:cue "Blocked", hit:cancel() },
}
