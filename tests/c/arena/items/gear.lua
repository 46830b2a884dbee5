item "Whetstone" { ModifyOutgoingDamage = hit:add(2 * self.stacks) }
item "Torch" { OnHit = hit.target:apply "Burning" }
item "Coin" { OnHit = { chance = 0.5, hit.target:damage(1) } }

item "Journal" {
  state = { count = 0, open = false, title = "none", friend = false, home = false, seen = list(4) },
  Reloaded = self:set { count = self.state.count + event.rounds },
}
