local armor = self.owner.Armor
local part_taken = 100 / (100 + math.abs(armor))

item "Armored" {
  description = "100 armor halves the damage taken, and -100 adds half to it.",
  everyone = true,
  ModifyIncomingDamage = {
    unless = any(same(armor, 0), hit:is "Damage.IgnoresArmor"),
    hit:scale(choose(above(armor, 0), part_taken, 2 - part_taken)),
  },
}
