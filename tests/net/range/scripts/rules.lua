local me = self.owner

tags { "Ability", "Status.Stunned", "Status.Hasted", "Status.Poisoned", "Unit.Gunner" }
event "Echo" { loudness = 0 }

attribute "Power" { base = 7 }
attribute "Rank" { base = 3, public = true }
attribute "Speed" { base = 6 }
attribute "Echoes" {}
pool "Health" { max = 100000, public = true }
pool "Mana" { max = 100 }

slot "Primary" {}

ability "Shoot" {
  tags = { "Ability" },
  cooldown = 0.25,
  steps = { me:cue "Bang", me:spawn("Bolt", { toward = self.at }) },
}
projectile "Bolt" {
  speed = 20,
  radius = 0.1,
  duration = 1,
  state = { password = "swordfish" },
  OnContact = event.unit:damage(10),
}

ability "Sprint" {
  tags = { "Ability" },
  cost = { Mana = 30 },
  cooldown = 2,
  cue = "Crouch",
  steps = { wait(0.2), me:cue "Whoosh", me:apply "Haste", me:send("Echo", { loudness = 2 }, { delay = 0.5 }) },
}
effect "Haste" {
  duration = 1,
  cue = "Trail",
  grants = { "Status.Hasted" },
  modifiers = { { "Speed", add = 6 } },
}

ability "Zap" {
  tags = { "Ability" },
  cost = { Mana = 1 },
  targeting = { pick = "enemy", within = 12 },
  steps = { wait(0.5), self.target:damage(50), self.target:apply "Poison" },
}
effect "Poison" {
  duration = 3,
  period = 0.5,
  grants = { "Status.Poisoned" },
  OnTick = me:damage(4),
}

ability "Meteor" {
  targeting = { pick = "ground", within = 10, confirm = true },
  cost = { Mana = 5 },
  steps = { me:spawn("Crater", { at = self.at }), wait(1) },
}
zone "Crater" { radius = 3, duration = 5, aura = "Mired" }
effect "Mired" { duration = forever, cue = "Mud", modifiers = { { "Speed", multiply = 0.5 } } }

ability "Gamble" {
  state = { dice = list(2) },
  steps = {
    me:cue "Toss",
    function(self)
      self.owner:cue(roll(0.5) and "Heads" or "Tails")
    end,
    me:change("Power", math.random(1000)),
    self.state.dice:push(5),
    me:change("Power", self.state.dice.random),
    function(self)
      self.state.dice:shuffle()
      self.owner:change("Power", 1)
    end,
    wait(1),
  },
  OnComplete = { chance = 0.999999, me:cue "Lucky" },
}

ability "Vanish" { steps = { me:apply "Veil" } }
effect "Veil" { duration = 2, hides = true, cue = "Shimmer" }
effect "Stun" { duration = 1, grants = { "Status.Stunned" }, blocks = { "Ability" }, cancels = { "Ability" } }
effect "Glow" { duration = forever, cue = "Glowing" }
effect "Blessing" {
  duration = forever,
  active_while = above(self.source.Power, 1),
  modifiers = { { "Speed", add = self.source.Power } },
}
item "Amulet" { ModifyIncomingDamage = hit:scale(0.5) }

unit "Gunner" {
  tags = { "Unit.Gunner" },
  radius = 0.5,
  speed = me.Speed,
  abilities = { "Sprint", "Zap", "Meteor", "Gamble", "Vanish", Primary = "Shoot" },
  items = { "Amulet" },
  Echo = me:change("Echoes", event.loudness),
}
unit "Mine" { hides = true }
unit "Spark" { duration = 0.02 }
unit "Balloon" { OnDeath = me:despawn() }
projectile "Seeker" { speed = 2, homing = true, duration = 1.5, cue = "Whine" }
encounter "Storm" { steps = { me:cue "Thunder", me:spawn("Crater", { at = { 50, 0, 0 } }), wait(forever) } }
