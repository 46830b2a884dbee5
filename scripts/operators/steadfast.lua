item "Steadfast" {
  description = "Cannot be pushed by others, but still takes damage.",
  ReceiveKnockback = { unless = same(event.kind, "Step"), event:cancel() },
}
