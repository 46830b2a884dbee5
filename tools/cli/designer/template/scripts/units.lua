unit "Hero" {
  attributes = { MaxHealth = 200, Damage = 20, Armor = 25, CritChance = 0.2 },
  abilities = { Primary = "Slash" },
  items = { Whetstone = 1 },
  speed = 5,
  ai = { every = 0.1, { use = "Primary" }, { approach = 1.5 } },
}

unit "Goblin" {
  attributes = { MaxHealth = 100, Damage = 9, CritChance = 0.2 },
  abilities = { Primary = "Slash" },
  speed = 4,
  ai = { every = 0.1, { use = "Primary" }, { approach = 1.5 } },
}
