import json
import re
import unittest

from harness import CHECKOUT, CommandTest

BASE = """
tags { "Status.Stun", "Damage.Fire", "Debuff" }
attribute "Power" {}
pool "Health" { max = 100 }
"""
USED = 'item "User" { OnHit = hit.target:apply "E" }\n'
STACKING = USED + 'effect "E" { duration = 5, stacking = { limit = 3 }, %s }\n'
IDLE = 'effect "Burn1" { duration = 5 }\n'
STUN_TEST = 'item "T" { active_while = self.owner:has "Status" }\n'
FIRE_TEST = 'item "T" { BeforeDamage = { when = hit:is "Damage.Fire", hit:scale(2) } }\n'


def rule(text, event="OnHit"):
    return f'item "R" {{ {event} = {text} }}\n'


def function(body, event="OnHit"):
    return rule(f"function(self, hit) {body} end", event)


class Warnings(CommandTest):
    def assert_warn(self, code, warned, spared):
        """Each case is a stand-alone file."""
        for index, source in enumerate(warned + spared):
            self.write(f"{index}.lua", source + BASE)
        found = re.findall(r"^(\d+)\.lua:\d+: warning: .* \[(.*)\]$", self.onhit("check", "."), re.M)
        for index, source in enumerate(warned + spared):
            with self.subTest(source):
                self.assertEqual([each for file, each in found if file == str(index)], [code] * (index < len(warned)))

    def test_an_effect_that_stacks_in_vain(self):
        self.assert_warn("unread-stacks", [
            STACKING % 'modifiers = { { "Power", add = 5 } }',
            STACKING % "OnDamaged = function(self) self.owner:heal(1) end",
            STACKING % "" + rule("self.owner:heal(self.stacks)"),
            STACKING % "" + 'scenario("s", function() expect(spawn("U"):stacks "E", 0) end)',
            USED + 'effect "E" { duration = 5, stacking = {} }',
        ], [
            STACKING % 'modifiers = { { "Power", add = 5 * self.stacks } }',
            STACKING % "OnDamaged = function(self) self.owner:heal(self.stacks) end",
            "local m = { n = function(it) return it.stacks end }\n"
            + STACKING % "OnDamaged = function(self) self.owner:heal(m.n(self)) end",
            STACKING % "OnDamaged = self:remove(1)",
            STACKING % "OnOverflow = self.owner:heal(1)",
            STACKING % "" + rule('self.owner:heal(hit.target:stacks "E")'),
            STACKING % "" + rule('self.owner:heal(hit.target:find("E").stacks)'),
            STACKING % "" + function('self.owner:heal(hit.target:stacks "E")'),
            STACKING % "" + 'attribute "Rage" { base = self.owner:stacks "E" }',
            USED + 'effect "E" { duration = 5, stacking = { limit = 1, refresh = "extend" } }',
            USED + 'effect "E" { duration = 5, stacking = { limit = 3, expire = "one" } }',
            USED + 'effect "E" { duration = 5, stacking = "separate" }',
        ])

    def test_a_projectile_that_hears_all_its_owners_hits(self):
        self.assert_warn("misplaced", ['projectile "P" { speed = 1, OnHit = self.owner:heal(1) }'], [
            'projectile "P" { speed = 1, OnContact = self.owner:heal(1) }',
            'projectile "P" { speed = 1, OnHit = { when = hit.crit, self.owner:heal(1) } }',
        ])

    def test_an_effect_that_nothing_applies(self):
        self.assert_warn("never-applied", [
            IDLE,
            IDLE + rule('hit.target:remove "Burn1"'),
            IDLE + function('if hit.target:find "Burn1" then hit.target:remove "Burn1" end'),
            IDLE + 'scenario("s", function() expect(spawn("U"):stacks "Burn1", 0) end)',
            'effect "E" { duration = 5, OnRemove = self.owner:apply "E" }',
        ], [
            IDLE + rule('hit.target:apply "Burn1"'),
            IDLE + rule('hit.target:apply(choose(hit.crit, "Burn1", "Burn1"))'),
            IDLE + function('hit.target:apply "Burn1"'),
            IDLE + function('hit.target:apply("Burn" .. self.stacks)'),
            IDLE + function('hit.target:apply(("Burn%d"):format(self.stacks))'),
            IDLE + 'local names = { { "Burn1" } }\n' + function("hit.target:apply(names[1][1])"),
            IDLE + 'function burn(unit) unit:apply "Burn1" end\n' + function("burn(hit.target)"),
            IDLE + 'zone "Z" { radius = 1, aura = "Burn1" }',
            IDLE + USED + 'effect "E" { extends = "Burn1" }',
            IDLE + 'scenario("s", function() spawn("U"):apply "Burn1" end)',
        ])

    def test_a_tag_that_nothing_has(self):
        self.assert_warn("never-granted", [
            STUN_TEST,
            STUN_TEST + USED + 'effect "E" { duration = 1, tags = { "Status.Stun" } }',
            STUN_TEST + 'scenario("s", function() expect(spawn("U"):has "Status.Stun", false) end)',
            FIRE_TEST + 'item "G" { grants = { "Damage.Fire" } }',
            function('if hit.target:has "Status.Stun" then hit.target:remove_tag "Status.Stun" end'),
            rule('self.owner:dispel "Debuff"'),
            'item "I" { immune_to = { "Debuff" } }',
            'item "T" { grants = { "Status" }, OnHit = { when = hit.target:has "Status.Stun", self.owner:heal(1) } }',
        ], [
            STUN_TEST + 'item "G" { grants = { "Status.Stun" } }',
            STUN_TEST + 'unit "U" { tags = { "Status.Stun" } }',
            STUN_TEST + rule('hit.target:add_tag "Status.Stun"'),
            STUN_TEST + function('hit.target:add_tag "Status.Stun"'),
            STUN_TEST + function('hit.target:add_tag("Status." .. hit.via)'),
            STUN_TEST + 'scenario("s", function() spawn("U", { tags = { "Status.Stun" } }) end)',
            FIRE_TEST + rule('hit.target:damage(1, { tags = { "Damage.Fire" } })'),
            FIRE_TEST + rule('hit:tag "Damage.Fire"', "ModifyOutgoingDamage"),
            FIRE_TEST + function('hit.target:damage(1, { tags = "Damage.Fire" })'),
            'item "G" { grants = { "Debuff" }, OnTagAdded = { when = event:is "Debuff", self.owner:heal(1) } }',
        ])

    def test_damage_that_would_count_bonuses_twice(self):
        burn = 'effect "E" { state = { power = required }, OnApply = self.owner:damage(self.state.power) }\n'
        self.assert_warn("double-bonuses", [
            rule("hit.target:damage(0.5 * hit.amount)"),
            rule("hit.source:damage(math.min(5, hit.dealt), { proc = 0 })", "OnDamaged"),
            function("local share = math.floor(hit.outgoing / 2) hit.target:damage(share + 1, { proc = 0 })"),
            burn + rule('hit.target:apply("E", { state = { power = hit.amount } })'),
        ], [
            rule("hit.target:damage(0.5 * hit.amount, { bonuses = false })"),
            rule("hit.target:damage(0.5 * hit.amount, { bonuses = true })"),
            rule("hit.target:damage(hit.base)"),
            rule("hit.target:damage(choose(above(hit.amount, 9), 5, 1))"),
            rule("self.owner:heal(hit.dealt)"),
            rule("self.owner:damage(event.amount)", "OnHealed"),
            function("self.owner:damage(hit.amount)", "OnHealed"),
            function("hit.target:damage(hit.amount, { bonuses = false })"),
            function("if hit.amount > 9 then hit.target:damage(5) end"),
            burn + rule('hit.target:apply("E", { state = { power = 5 } })'),
        ])

    def test_a_comment_allows_one_warning_in_one_place(self):
        self.assert_warn("never-applied", [
            "-- allow unread-stacks\n" + IDLE,
            "-- allow never-applied\n\n" + IDLE,
            'effect "A" {} -- allow never-applied\n' + IDLE,
        ], [
            "-- allow never-applied: the game does\r\n" + IDLE,
            IDLE.strip() + " -- allow unread-stacks, never-applied\n",
        ])

    def test_the_sample_game_has_none(self):
        self.assertNotIn("warning", self.onhit("check", "--project", CHECKOUT))


class InAProject(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("game/onhit.lua", "")
        self.write("game/scripts/base.lua", BASE)
        self.write("game/items/idle.lua", "\n" + IDLE)

    def check(self, *arguments, status=0):
        return self.onhit("check", "--project", "game", *arguments, status=status)

    def test_a_scenario_stands_for_the_game_and_gets_no_warnings_itself(self):
        self.assertRegex(self.check(), r"^game/items/idle.lua:2: warning: .*\nno mistakes in 3 files, 1 warning\n$")
        self.write("game/tests/a.lua", 'effect "Own" {} scenario("s", function() spawn("U"):apply "Burn1" end)')
        self.assertEqual(self.check(), "no mistakes in 4 files\n")

    def test_each_scenario_file_may_answer_a_warning_of_its_own(self):
        self.write("game/items/more.lua", 'effect "Chill" {} effect "Shock" {}')
        for file, effect in zip("abcd", ("Chill", "Chill", "Nothing", "Burn1")):
            self.write(f"game/tests/{file}.lua", f'scenario("s", function() spawn("U"):apply "{effect}" end)')
        self.assertRegex(self.check(),
                         r'^game/items/more.lua:1: warning: .*"Shock".*\nno mistakes in 8 files, 1 warning\n$')

    def test_a_path_gets_only_its_own(self):
        self.assertIn("[never-applied]", self.check("game/items/idle.lua"))
        self.assertNotIn("warning", self.check("game/scripts"))

    def test_json_gives_an_editor_the_place_and_the_code(self):
        warning, summary = map(json.loads, self.check("--json").splitlines())
        self.assertIn("Burn1", warning.pop("message"))
        self.assertEqual(warning, {"type": "diagnostic", "severity": "warning", "code": "never-applied", "line": 2,
                                   "file": "items/idle.lua", "path": str(self.folder / "game/items/idle.lua")})
        self.assertEqual(summary, {"type": "summary", "errors": 0, "warnings": 1})

    def test_json_holds_any_text_and_a_mistake_silences_warnings(self):
        self.write("game/tests/a.lua", b'error "\\"}\\n caf\\xe9"')
        error, summary = map(json.loads, self.check("--json", status=1).splitlines())
        self.assertEqual((error["severity"], error["message"]), ("error", '"}\n caf?'))
        self.assertEqual(summary, {"type": "summary", "errors": 1, "warnings": 0})


unittest.main()
