-- The constants behind the knight's attributes and the four damage types.
return {
  base_health = 100,
  health_per_vitality = 5,
  base_stamina = 100,
  stamina_per_endurance = 5,
  attack_power_per_strength = 0.02,
  crit_chance_per_luck = 0.01,
  crit_bonus = 0.5,
  heavy_multiplier = 2,
  stamina_regained = 0.02, -- of the maximum
  stamina_interval = 0.25, -- seconds
  shocks_to_discharge = 10,
}
