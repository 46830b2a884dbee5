local elements = require "helpers.elements"

hit_fields {
  stamina = 0, -- stamina damage
  shocks = 0, -- Shocks to add
  discharge = 0, -- the damage of each tick of Shocked, if these Shocks set it off
  power = 1, -- the attacker's attack power, as a factor
}

local physical = hit:is "Damage.Type.Physical"

item "DamageTypes" {
  description = "Shields absorb physical damage. Fire, poison and lightning pass them, but can be resisted.",
  everyone = true,
  ModifyIncomingDamage = { when = hit:is "Damage.Type", unless = physical, hit:scale(elements.let_through(hit)) },
  ResolveDamage = {
    { priority = 1, when = physical, hit:absorb "Shield" },
    -- So a crit multiplies only what got past the shield.
    { when = hit:is "Damage.Type", hit:set { amount = hit.amount * elements.crit_factor(hit), pools = { "Health" } } },
  },
  OnDamaged = {
    { when = above(hit.data.stamina, 0), self.owner:change("Stamina", -elements.stamina_damage(hit)) },
    {
      when = above(hit.data.shocks, 0),
      function(self, hit)
        local resisted = math.floor(hit.data.shocks * elements.let_through(hit) + 1e-9)
        local shocks = math.floor(resisted * elements.crit_factor(hit) + 0.5)
        if shocks > 0 then
          self.owner:apply("Shocks", { stacks = shocks, source = hit.source, state = { health = hit.data.discharge } })
        end
      end,
    },
  },
}
