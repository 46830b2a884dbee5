item "Invulnerable" {
  description = "Takes no damage, but can still be pushed.",
  ReceiveHit = { priority = 100, hit:cancel() },
}
