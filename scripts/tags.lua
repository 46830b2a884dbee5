-- Every tag in the game. Declaring one declares its parents too.

-- What dealt a hit, and how.
tags {
  "Damage.Weapon.Precision", -- can crit on a weak spot
  "Damage.Ability.Grenade",
  "Damage.Item",
  "Damage.Melee",
  "Damage.OverTime",
  "Damage.IgnoresArmor",
}

-- The elements that surges boost.
tags { "Damage.Element.Arc", "Damage.Element.Solar", "Damage.Element.Void" }

-- The damage types of scripts/rules/damage_types.lua.
tags { "Damage.Type.Physical", "Damage.Type.Fire", "Damage.Type.Poison", "Damage.Type.Lightning" }

-- How a hit asks its target to react.
tags { "Reaction.Light", "Reaction.Heavy" }

-- What an ability is, for blocking, cancelling and AI.
tags {
  "Ability.Attack.Melee",
  "Ability.Attack.Ranged",
  "Ability.Cleanse",
  "Ability.Defend",
  "Ability.Move",
  "Ability.Reload",
  "Ability.Support",
  "Ability.Trap",
}

-- What a sword swing is like. Its hits carry the last two as well.
tags { "Swing.Left", "Swing.Right", "Swing.Upward", "Swing.Heavy", "Swing.Uncounterable" }

-- What a unit is going through. A cleanse dispels the effects that are a Debuff.
tags {
  "Debuff",
  "Status.Bleeding",
  "Status.Burning",
  "Status.Dodging",
  "Status.Invisible",
  "Status.Poisoned",
  "Status.RecentlyDamaged",
  "Status.Shocked",
  "Status.Staggered",
  "Status.Threatened",
  "Status.Weakened",
}

-- Where a unit is and what it is doing.
tags { "State.Airborne", "State.Swimming", "State.Attacking", "State.Combo.Second", "State.Combo.Third" }

-- What a unit is.
tags { "Unit.Hero", "Unit.Monster", "Unit.Summon", "Unit.Prop" }
