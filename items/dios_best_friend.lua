item "DiosBestFriend" {
  description = "When you die, this is used up and you return, untouchable for 3 s.",
  OnDeath = { self.owner:revive(), self.owner:apply "Reborn", self:remove(1) },
}

effect "Reborn" { duration = 3, ReceiveHit = hit:cancel() }
