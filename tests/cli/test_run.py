"""onhit run: the combat log, --explain, --json, --seed and --filter."""
import os
import re
import unittest

from harness import FAILING, CommandTest, lua_text

FIGHTS = "tests/fights.lua"

DUEL = """\
ability "Slash" { cooldown = 1, steps = { self.target:damage(400, { tags = { "Damage.Weapon" } }) } }
scenario("Duel", function()
  local hero, dummy = spawn "Hero", spawn "Dummy"
  hero:grant "Slash"
  hero:activate("Slash", { target = dummy })
  hero:activate("Slash", { target = dummy })
  advance(1.25)
  dummy:heal(50)
  print("alive:", dummy.alive)
  dummy:damage(5000)
end)
"""

BROKEN_RULE = """\
item "Fuse" { OnHit = function() error "it blew" end }
scenario("Bang", function()
  local hero, dummy = spawn("Hero", { items = { Fuse = 1 } }), spawn "Dummy"
  dummy:damage(5, { source = hero })
  dummy:damage(7)
end)
"""


def squeezed(text):
    return [" ".join(line.split()) for line in text.splitlines()]


class Log(CommandTest):
    def test_spawns_and_changes_read_as_what_they_are(self):
        self.write("tests/own.lua", """
            pool "Mana" { max = 9, start = 0 }
            projectile "Dart" { speed = 1 }
            zone "Pit" { radius = 1 }
            item "Trickle" { period = 1, OnTick = self.owner:change("Mana", 1) }
            unit "Imp" { items = { "Trickle" } }
            ability "Show" { steps = {
              self.owner:spawn("Dart", { target = self.target }), self.owner:spawn("Pit", { at = { 3, 4 } }),
              self.owner:spawn "Imp", self.owner:change("Mana", 20), self.owner:give "Trickle" } }
            scenario("Show", function()
              local hero = spawn "Dummy"
              hero:grant "Show"
              hero:activate("Show", { target = spawn("Dummy", { at = { 50, 0 } }) })
              advance(1)
            end)""")
        lines = [line.strip() for line in self.onhit("run", "tests/own.lua").stdout.splitlines()]
        self.assertEqual(lines[4:], ["Dummy#1 launches Dart at Dummy#2", "Dummy#1 places Pit at 3, 4", "Imp#3 appears",
                                     "Dummy#1 gains 9 Mana (9 now)", "Dummy#1 holds Trickle"])
        self.assertIn("Trickle: Imp#3 gains 1 Mana", self.onhit("run", "tests/own.lua", "--explain").stdout)

    def test_procs_are_indented_under_their_cause(self):
        result = self.onhit("run", FIGHTS, "--filter", "Procs")
        self.assertEqual(result.stderr, "")
        self.assertEqual(result.stdout, """\
Procs set off procs
   0.00  Hero#1 appears
   0.00  Dummy#2 appears
   0.00  Hero#1 hits Dummy#2 for 100 (Weapon, 900 left)
           Echo: Hero#1 hits Dummy#2 for 5 (Item, 895 left)
             Barb: Dummy#2 gains Bleeding for 2 s
   1.00  Bleeding: Hero#1 hits Dummy#2 for 3 (892 left)
   2.00  Bleeding: Hero#1 hits Dummy#2 for 3 (889 left)
   2.00  Dummy#2 loses Bleeding (expired)
""")

    def test_casts_refusals_heals_prints_and_deaths_each_have_a_line(self):
        self.write("tests/duel.lua", DUEL)
        self.assertEqual(self.onhit("run", "tests/duel.lua").stdout, """\
Duel
   0.00  Hero#1 appears
   0.00  Dummy#2 appears
   0.00  Hero#1 uses Slash on Dummy#2
           Hero#1 hits Dummy#2 for 400 (Weapon, 600 left)
   0.00  Hero#1 cannot use Slash (cooldown)
   1.25  Dummy#2 regains 50 Health (650 now)
   1.25  alive: true
   1.25  Dummy#2 takes 5000 (0 left)
           Dummy#2 dies
""")

    def test_a_failed_scenario_does_not_stop_the_next(self):
        self.write("tests/two.lua", FAILING + 'scenario("Next", function() spawn "Hero" end)')
        result = self.onhit("run", "tests/two.lua", status=1)
        self.assertIn("takes 10 (990 left)\n\nNext\n   0.00  Hero#1 appears\n", result.stdout)
        self.assertIn("tests/two.lua:2: error: expected 11, but got 10", result.stderr)
        self.assertIn("1 of 2 scenarios failed", result.stderr)

    def test_a_rule_that_throws_is_shown_in_place_and_the_fight_goes_on(self):
        self.write("tests/bang.lua", BROKEN_RULE)
        result = self.onhit("run", "tests/bang.lua", status=1)
        self.assertIn("Fuse: error [script] at tests/bang.lua:1\n   0.00  Dummy#2 takes 7 (988 left)", result.stdout)
        self.assertIn('tests/bang.lua:1: error: item "Fuse" OnHit: it blew', result.stderr)

    def test_a_file_with_a_mistake_plays_nothing(self):
        self.write("items/bad.lua", 'effect "Burning" { durration = 3 }')
        result = self.onhit("run", FIGHTS, status=1)
        self.assertEqual(result.stdout, "")
        self.assertIn("items/bad.lua:1: error:", result.stderr)

    def test_a_file_without_a_scenario_is_a_failure(self):
        self.assertIn("has no scenario", self.onhit("run", "items/perks.lua", status=1).stderr)

    def test_scripts_cannot_send_escapes_to_the_terminal(self):
        text = lua_text("a\x1b[2Jb\x07c")
        self.write("tests/noisy.lua", f"scenario({text}, function() print({text}) error({text}) end)")
        for command in "run", "test":
            result = self.onhit(command, "tests/noisy.lua", status=1)
            self.assertIn("a?[2Jb?c", result.stdout)
            self.assertNotRegex(result.stdout + result.stderr, "[\x1b\x07]")

    def test_events_past_the_limit_are_counted(self):
        self.write("onhit.lua", 'project "Arena" { limits = { events = 20 } }')
        self.write("tests/long.lua", 'scenario("Long", function()\n'
                   'local hero = spawn "Hero" for _ = 1, 30 do spawn "Dummy" end\n'
                   'hero:enemies { within = 1 }:damage(1) end)')
        self.assertRegex(self.onhit("run", "tests/long.lua", status=1).stdout, r"\d+ more events are not shown")
        self.assertIn("dropped", [event["type"] for event in self.events("tests/long.lua", status=1)])


class Explain(CommandTest):
    def explained(self, name):
        return squeezed(self.onhit("run", FIGHTS, "--explain", "--filter", name).stdout)

    def test_each_term_has_its_item_and_line_and_a_loser_names_its_bucket(self):
        self.assertEqual(self.explained("Buckets")[3:], [
            "0.00 Hero#1 hits Dummy#2 for 165 (Damage.Weapon, 835 left)",
            "| base 100 = 100",
            "| + 10 = 110 Whetstone ModifyOutgoingDamage items/perks.lua:3",
            "| x 1.5 = 165 Banner ModifyOutgoingDamage (Empower) items/perks.lua:1",
            "| x 1.2 Chant ModifyOutgoingDamage (lost in Empower) items/perks.lua:2",
            "| drain 165 Health",
        ])

    def test_failed_rolls_and_chain_skips_are_shown(self):
        lines = self.explained("Procs")
        self.assertEqual(lines.count("Spark OnHit failed its 25% roll items/perks.lua:5"), 2)
        self.assertEqual(lines.count("Echo OnHit was skipped: it already ran in this chain items/perks.lua:4"), 1)

    def test_explaining_changes_no_result(self):
        def hits(*options):
            return [(event["time"], event["amount"], event["left"])
                    for event in self.events(FIGHTS, *options) if event["type"] == "hit"]
        self.assertEqual(hits("--explain"), hits())

    def test_the_terms_of_every_hit_in_the_demo_multiply_out(self):
        events = self.events("tests/demo.lua", "--explain", cwd=self.copy_sample_game())
        hits = [event for event in events if event["type"] == "hit" and not event.get("cancelled")]
        self.assertGreater(len(hits), 5)
        steps = {"base": lambda _, x: x, "add": lambda total, x: total + x, "multiply": lambda total, x: total * x}
        for hit in hits:
            total = None
            for term in hit["terms"]:
                if term["state"] == "counted" and term["kind"] not in ("crit", "drain"):
                    total = steps[term["kind"]](total, term["value"])
            self.assertAlmostEqual(total, hit["amount"], places=9, msg=hit)

    def test_a_scenario_can_explain_an_attribute_and_a_hit(self):
        self.write("tests/why.lua", """\
item "Heart" { modifiers = { { "MaxHealth", add = 50 } } }
scenario("Why", function()
  local hero = spawn("Hero", { items = { Heart = 1, Banner = 1 } })
  print(explain(hero, "MaxHealth"))
  print(explain(spawn("Dummy"):damage(10, { source = hero })))
end)""")
        lines = squeezed(self.onhit("run", "tests/why.lua").stdout)
        self.assertIn("+ 50 = 1050 Heart tests/why.lua:1", lines)
        self.assertIn("x 1.5 = 15 Banner ModifyOutgoingDamage (Empower) items/perks.lua:1", lines)


class Json(CommandTest):
    def test_events_lie_between_a_heading_and_a_result(self):
        events = self.events(FIGHTS, "--filter", "Buckets", "--seed", "18446744073709551615")
        name = "Buckets keep the highest"
        self.assertEqual(events[0],
                         {"type": "scenario", "name": name, "file": FIGHTS, "line": 6, "seed": "18446744073709551615"})
        self.assertEqual(events[-2], {
            "type": "hit", "id": 6, "time": 0, "unit": 2, "unit_kind": "Dummy", "source": 1, "source_kind": "Hero",
            "amount": 165, "dealt": 165, "left": 835, "at": [0, 0, 0], "tags": ["Damage.Weapon"]})
        self.assertEqual(events[-1], {"type": "result", "name": name, "passed": True})

    def test_causes_lead_from_a_proc_back_to_the_first_hit(self):
        events = {event["id"]: event for event in self.events(FIGHTS) if "id" in event}
        chain = [next(event for event in events.values() if event["type"] == "effect_applied")]
        while "cause" in chain[-1]:
            chain.append(events[chain[-1]["cause"]])
        self.assertEqual([event.get("name") or event["amount"] for event in chain],
                         ["Bleeding", "Barb", 5, "Echo", 100])

    def test_explain_adds_terms_and_skipped_rules(self):
        events = self.events(FIGHTS, "--explain")
        lost = [term for event in events for term in event.get("terms", []) if term["state"] == "lost"]
        self.assertEqual([(term["origin"], term["subject"], term["file"], term["line"]) for term in lost],
                         [("Chant", "Empower", "items/perks.lua", 2)])
        skipped = {(event["name"], event["reason"], event.get("chance"))
                   for event in events if event["type"] == "rule_skipped"}
        self.assertEqual(skipped, {("Echo", "chain", None), ("Spark", "roll", 0.25)})

    def test_failures_and_mistakes_are_json_too(self):
        self.write("tests/wrong.lua", FAILING)
        failure, result = self.events("tests/wrong.lua", status=1)[-2:]
        self.assertEqual((failure["code"], failure["line"], result["passed"]), ("expectation", 2, False))
        self.write("items/bad.lua", "item {{")
        [mistake] = self.events(FIGHTS, status=1)
        self.assertEqual((mistake["type"], mistake["code"], mistake["file"]), ("diagnostic", "syntax", "items/bad.lua"))

    def test_any_name_stays_text_on_one_line(self):
        name = 'a "b" \\ {c}\n\t\x01 é 火 \u2028'
        latin = lua_text(b"caf\xe9")
        self.write("tests/odd.lua", f"scenario({lua_text(name)}, function() print({latin}) end)")
        self.assertEqual([event["name"] for event in self.events("tests/odd.lua")], [name, "caf?", name])


class Encounter(CommandTest):
    def setUp(self):
        super().setUp()
        self.folder = self.copy_sample_game()

    def test_an_encounter_plays_to_its_end(self):
        self.assertRegex(self.onhit("run", "--encounter", "Duel").stdout, r"(?s)^Duel\n.* dies\n.*Duel is (won|lost)\n")
        self.assertEqual(self.events("--encounter", "Duel")[-1], {"type": "result", "name": "Duel", "passed": True})

    def test_running_out_of_seconds_is_a_failure(self):
        self.assertIn("had not ended after 0.5 seconds",
                      self.onhit("run", "--encounter", "Duel", "--seconds", "0.5", status=1).stderr)

    def test_a_misspelt_encounter_gets_a_suggestion(self):
        self.assertIn("did you mean 'Duel'", self.onhit("run", "--encounter", "Dual", status=1).stderr)


class SeedAndFilter(CommandTest):
    def test_the_same_seed_prints_the_same_bytes_whatever_the_locale(self):
        game = self.copy_sample_game()
        for cwd, file in (self.project, FIGHTS), (game, "tests/demo.lua"):
            for options in [], ["--explain"], ["--json", "--explain"]:
                logs = {self.onhit("run", file, "--seed", "7", *options, cwd=cwd,
                                   env={**os.environ, "LC_ALL": locale}).stdout for locale in ("C", "C.UTF-8", "de_DE")}
                self.assertEqual(len(logs), 1)

    def test_another_seed_rolls_differently_and_the_default_is_1(self):
        logs = [self.onhit("run", FIGHTS, "--seed", seed).stdout for seed in "012"]
        self.assertEqual(len(set(logs)), 3)
        self.assertEqual(self.onhit("run", FIGHTS).stdout, logs[1])

    def test_a_scenario_rolls_the_same_alone_as_after_others(self):
        alone = self.onhit("run", FIGHTS, "--filter", "Sparks").stdout
        self.assertIn("Spark: Hero#1 hits", alone)
        self.assertTrue(self.onhit("run", FIGHTS).stdout.endswith("\n" + alone))

    def test_a_filter_is_plain_text_in_any_case_anywhere_in_the_name(self):
        log = self.onhit("run", FIGHTS, "--filter", "KS FL").stdout
        self.assertEqual(re.findall(r"^\S.*", log, re.MULTILINE), ["Sparks fly at random"])
        self.assertIn("has 'S.*' in its name", self.onhit("run", FIGHTS, "--filter", "S.*", status=1).stderr)


if __name__ == "__main__":
    unittest.main()
