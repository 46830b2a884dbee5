item "EchoOfUndermining" {
  description = "Your grenades weaken their targets, from the first hit on.",
  BeforeDamage = function(self, hit)
    if hit:is "Damage.Ability.Grenade" and hit.target ~= self.owner then
      hit.target:apply "Weakened"
    end
  end,
}
