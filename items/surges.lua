local bonus = curve { 1.10, 1.17, 1.22, 1.25 }

for _, element in ipairs { "Arc", "Solar", "Void" } do
  item(element .. "Surge") {
    description = element .. " weapons deal 10% more damage; 17%, 22% and 25% with more copies.",
    ModifyOutgoingDamage = {
      when = all(hit:is "Damage.Weapon", hit:is("Damage.Element." .. element)),
      hit:scale(bonus(self.stacks), "Surge"),
    },
  }
end
