item "WillOTheWisp" {
  description = "Your kills explode for 350% base damage (+280% per stack) within 12 m (+2.4 m).",
  OnKill = function(self, hit)
    local extra = self.stacks - 1
    local caught = self.owner:enemies { of = hit.target, within = 12 + 2.4 * extra }
    caught:damage((3.5 + 2.8 * extra) * self.owner.Damage, { tags = { "Damage.Item" } })
  end,
}
