local bonus = curve { 1.10, 1.17, 1.22, 1.25 }

--- A rule that boosts the weapons of one element, by more with each stack.
---@param element string a tag
---@return table
return function(element)
  return { when = all(hit:is "Damage.Weapon", hit:is(element)), hit:scale(bonus(self.stacks), "Surge") }
end
