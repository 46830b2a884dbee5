import json
import unittest

from harness import CHECKOUT, CommandTest

RULES = """
attribute "Power" { base = 10 }
pool "Health" { max = 1000 }
unit "Dummy" { attributes = { Power = 3 * self.level } }
local bonus = curve { 1.1, 1.21, 1.33 }
item "Perk" { OnKill = self.owner:apply("Buff", { level = 2 }) }
effect "Buff" {
  description = "{scale%} damage and {Power%} more power for {duration} s. {not one}",
  duration = 2 + self.level,
  stacking = { limit = 3 },
  modifiers = { { "Power", increase = 0.1 * self.stacks } },
  ModifyOutgoingDamage = hit:scale(bonus(self.stacks)),
}
item "Thorn" { OnDamaged = { chance = 1 - 0.9 ^ self.stacks, cooldown = 2, hit.source:apply "Buff" } }
ability "Volley" {
  description = "{damage%}, then {damage:2}.",
  cost = { Health = 5 * self.level },
  steps = {
    times(1 + self.level, { self.target:damage(0.5 * self.owner.Power * self.level), wait(0.25) }),
    { when = none(above(self.owner.Health, 5)), self.target:damage(9 - (self.owner.Power - 1), { bonuses = false }) },
    function() end,
  },
}
effect "Zap" { OnApply = self.owner:damage(math.floor(7.3 ^ self.level % 50) + bonus(self.level / 2)) }
item "Typo" { description = "Every {peroid} s.", period = 2 }
zone "Dome" { radius = 2 * self.level, barrier = "in", attached = true, affects = "allies", aura = "Buff" }
"""


class Tooltips(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("onhit.lua", "")
        self.write("scripts/rules.lua", RULES)

    def test_stacks_and_level_decide_the_text_and_the_lines(self):
        self.assertEqual(self.onhit("describe", "Buff", "--stacks", "2", "--level", "3"), """\
Buff (effect, 2 stacks, level 3)
  121% damage and 20% more power for 5 s. {not one}
  duration: 5 s
  stacking limit: 3
  Power: increase 20%
  ModifyOutgoingDamage: scale by 1.21
""")

    def test_steps_keep_their_shape_and_what_a_fight_decides_stays_a_name(self):
        self.assertEqual(self.onhit("describe", "Volley", "--level", "3"), """\
Volley (ability, level 3)
  150% of Power, then 9 - (Power - 1).
  cost: Health 15
  steps:
    4 times:
      damage 1.5 x Power to target
      wait 0.25 s
    when not (Health > 5):
      damage 9 - (Power - 1) (no bonuses) to target
    the function at scripts/rules.lua:21
""")

    def test_the_number_is_the_one_that_a_fight_gives(self):
        self.write("tests/zap.lua", 'scenario("z", function() spawn("Dummy"):apply("Zap", { level = 3 }) end)')
        events = map(json.loads, self.onhit("run", "tests/zap.lua", "--json").splitlines())
        amount = next(event["amount"] for event in events if event["type"] == "hit")
        self.assertIn(f"damage {amount:g} to owner", self.onhit("describe", "Zap", "--level", "3"))

    def test_switches_and_choices_show_unless_they_are_the_default(self):
        self.assertIn("Dome (zone)\n  radius: 2\n  attached: true\n  affects: allies\n  aura: Buff\n  barrier: in\n\n"
                      "Buff (effect)\n", self.onhit("describe", "Dome"))

    def test_a_unit_is_shown_at_its_level(self):
        self.assertIn("attributes: Power 12\n", self.onhit("describe", "Dummy", "--level", "4"))

    def test_stacks_stop_at_the_limit(self):
        self.assertIn("Buff (effect, 3 stacks, its limit)\n  133% damage",
                      self.onhit("describe", "Buff", "--stacks", "9"))

    def test_stacks_pass_to_a_buff_only_from_what_has_no_use_for_them(self):
        self.assertIn("\nBuff (effect, 2 stacks, level 2)\n", self.onhit("describe", "Perk", "--stacks", "2"))
        self.assertIn("chance 19%, cooldown 2 s: apply Buff to hit.source\n\nBuff (effect)\n",
                      self.onhit("describe", "Thorn", "--stacks", "2"))

    def test_an_unknown_name_or_quotation_is_an_error_with_a_suggestion(self):
        self.assertIn("did you mean 'Buff'?", self.onhit("describe", "Buf", status=1))
        self.assertRegex(self.onhit("describe", "Typo", status=1),
                         r"^scripts/rules.lua:25: error: .*\{peroid\}.*did you mean 'period'\?")

    def test_options_that_are_not_numbers_are_wrong_usage(self):
        for option, value in ("--stacks", "0"), ("--stacks", "1.5"), ("--stacks", ""), ("--level", "nan"):
            self.assertIn(option, self.onhit("describe", "Buff", option, value, status=2))

    def test_the_sample_games_perk_follows_its_curve(self):
        self.assertIn("scale by 1.33", self.onhit("describe", "Rampage", "--stacks", "3", "--project", CHECKOUT))


unittest.main()
