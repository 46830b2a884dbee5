"""--with, --compare, --sweep and --rank-items."""

import shutil
import unittest

from harness import SimTest, find


def dealt(alternative):
    return alternative["damage_dealt"]["mean"]["value"]


class Changes(SimTest):
    def assert_deals(self, encounter, expected):
        """Each change deals so much, and so does the command that replays it."""
        options = [word for change in expected for word in ("--compare", change)]
        alternatives = self.alternatives(encounter + " --runs 2", *options)[1:]
        self.assertEqual({each["name"]: dealt(each) for each in alternatives}, expected)
        for each in alternatives:
            self.assertEqual(self.replay(each["fights"]["best"]["replay"])["dealt"], dealt(each))

    def test_items_attributes_and_keys_can_be_changed(self):
        self.assert_deals(
            "Practice",
            {
                "Whetstone": 150,
                "Whetstone=3": 250,
                "Damage=7, Whetstone": 120,
                "Post.MaxHealth=35": 35,
                "Post.attributes.MaxHealth-=999970": 30,
                "Damage.base+=1": 110,
                "Lucky,Lucky.OnHit.chance=1": 400,
                "Whetstone,Whetstone.modifiers.1.add+=1": 160,
                "Hero.ai.every=2": 50,
            },
        )

    def test_a_change_reaches_what_the_encounter_gives(self):
        self.assert_deals("Armed", {"Whetstone": 350, "Whetstone=0": 200, "Damage=1": 110, "Trinket": 300})

    def test_a_change_reaches_heirs_and_inherited_keys(self):
        self.write("scripts/more.lua", 'item "Luckier" { extends = "Lucky" }')
        self.assert_deals("Practice", {"Luckier,Lucky.OnHit.chance=1": 400, "Luckier,Luckier.OnHit.chance=1": 400})

    def test_what_the_hero_is_given_does_not_reach_a_foe_that_extends_it(self):
        baseline, changed = self.alternatives("Brawl --runs 5 --seconds 1 --with Lucky=0 --compare Whetstone")
        self.assertEqual(changed["damage_taken"], baseline["damage_taken"])
        self.assertAlmostEqual(dealt(changed), 1.5 * dealt(baseline))

    def test_a_recording_keeps_its_changes(self):
        self.onhit("run --encounter Brawl --with Whetstone=3 --record fight.rec")
        played = self.onhit("run --encounter Brawl --with Whetstone=3").stdout.splitlines()[-1]
        self.assertIn(played, self.onhit("replay fight.rec --log").stdout)

    def test_a_file_or_a_second_copy_is_an_alternative(self):
        self.write("my idea.lua", 'item "Axe" { modifiers = { { "Damage", add = 2 } } }')
        rules = shutil.copytree(self.folder, self.folder.parent / "copy") / "scripts/rules.lua"
        rules.write_text(rules.read_text().replace("base = 10 ", "base = 30 ").replace('"Us"', '"Friends"'))
        self.assert_deals("Practice", {"my idea.lua,Axe": 120, "../copy": 300, "Whetstone,../copy": 350})

    def test_with_applies_to_every_alternative(self):
        alternatives = self.alternatives("Practice --runs 1 --with Whetstone --compare Whetstone")
        self.assertEqual([dealt(each) for each in alternatives], [150, 200])

    def test_a_replay_works_from_outside_the_project(self):
        project, self.folder = self.folder, self.folder.parent
        fight = self.baseline("Practice --runs 1 --with Whetstone --project", project)["fights"]["worst"]
        self.assertEqual(self.replay(fight["replay"])["dealt"], 150)

    def test_a_real_difference_is_told_from_none(self):
        text = self.onhit("sim Brawl --runs 300 --compare Whetstone --compare Trinket").stdout
        self.assertIn("Whetstone: The difference is real: the hero's side wins more often, kills sooner", text)
        self.assertIn("Trinket: No difference in any fight.", text)

    def test_other_luck_at_the_same_odds_is_not_a_real_difference(self):
        self.write("scripts/more.lua", 'for i = 1, 12 do item("Twin" .. i, { extends = "Lucky" }) end')
        twins = [f"--compare=Lucky=0,Twin{i}" for i in range(1, 13)]
        for twin in self.alternatives("Practice --runs 200 --with Lucky", *twins)[1:]:
            self.assertGreater(twin["difference"]["damage_dealt"]["changed"], 100)
            self.assertFalse(any(change["real"] for change in twin["difference"].values()), twin["name"])

    def test_a_few_fights_that_differ_alike_prove_nothing(self):
        self.assertIn("No clear difference", self.onhit("sim Practice --runs 3 --compare Whetstone").stdout)

    def test_a_sweep_takes_a_range_a_step_or_a_list(self):
        sweeps = {
            "Whetstone=0..2": [(0, 100), (1, 150), (2, 200)],
            "Damage=0.5..1.1:0.2": [(0.5, 5), (0.7, 7), (0.9, 9), (1.1, 11)],
            "Damage=1,2,40": [(1, 10), (2, 20), (40, 400)],
        }
        for sweep, expected in sweeps.items():
            points = self.alternatives("Practice --runs 1 --sweep " + sweep)[1:]
            self.assertEqual([(each["value"], round(dealt(each), 6)) for each in points], expected)

    def test_items_are_ranked_by_what_they_add(self):
        ranking = self.alternatives("Practice --runs 100 --rank-items --with Cursed.OnHit.chance=0")[1:]
        self.assertEqual([each["name"] for each in ranking[:2]], ["Whetstone", "Lucky"])
        self.assertNotIn("Mortal", [each["name"] for each in ranking])
        self.assert_covers(find(ranking, name="Lucky")["difference"]["damage_per_second"], 3)
        chosen = self.alternatives("Armed --runs 1 --rank-items=Trinket,Whetstone")[1:]
        self.assertEqual([(each["name"], dealt(each)) for each in chosen], [("Whetstone", 350), ("Trinket", 300)])

    def test_an_item_that_the_hero_starts_with_is_ranked_too(self):
        ranking = self.alternatives("Practice --runs 1 --rank-items --with Whetstone,Cursed.OnHit.chance=0")
        self.assertIn("Whetstone", [each["name"] for each in ranking])

    def test_a_change_to_a_kind_that_is_not_in_the_fight_is_pointed_out(self):
        self.assertIn("no Brute appears", self.onhit("sim Practice --runs 1 --compare Brute.Damage=9").stderr)
        self.assertNotIn("appears", self.onhit("sim Practice --runs 1 --compare Post.Damage=9").stderr)

    def test_a_change_that_cannot_be_made_names_its_cause(self):
        self.write("broken.lua", 'item "Axe" { modifers = {} }')
        causes = {
            "Whetstne": "'Whetstne' is not a change",
            "Damage": "'Damage' is not a change",
            "Damage=lots": "'Damage=lots' is not a change",
            "": "'' is not a change",
            "Luky.OnHit.chance=1": "did you mean 'Lucky'?",
            "Lucky.OnHit.chanse=1": "did you mean 'chance'?",
            "Lucky.OnKill.chance=1": "'OnKill' is not written there",
            "Lucky.OnHit=1": "'OnHit' does not hold a number",
            "Brawl.state.begin=1": "'begin' is not one of its fields",
            "Whetstone=-1": "cannot be made",
            "Damage+=1": "give the whole number",
            "broken.lua": "broken.lua:1: error",
            "missing.lua": "'missing.lua' cannot be read",
            "scripts": "it has no onhit.lua",
        }
        for change, cause in causes.items():
            result = self.onhit("sim Practice --compare", change, status=1)
            self.assertIn(cause, result.stderr)
            self.assertEqual(result.stdout, "")

    def test_wrong_usage_is_refused(self):
        causes = {
            "": "Armed, Brawl, Concert, Practice",
            "Practise": "there is no encounter 'Practise'",
            "Practice --runs 0": "--runs takes",
            "Practice --runs 1e99": "--runs takes",
            "Practice --threads -1": "--threads takes",
            "Practice --shard 0/2": "--shard takes",
            "Practice --shard 3/2": "--shard takes",
            "Practice --seed 18446744073709551615": "seeds go up to",
            "Practice --seconds 1e6": "at most 86400",
            "Practice --sweep Damage": "--sweep takes",
            "Practice --sweep Damage=5..1": "--sweep takes",
            "Practice --sweep Damage=0..1e300:1e-300": "--sweep takes",
            "Practice --sweep Damage=1..2 --rank-items": "one of --compare",
            "Practice --rank-items=Swing": "there is no item 'Swing'",
        }
        for line, cause in causes.items():
            self.assertIn(cause, self.onhit("sim " + line, status=2).stderr)


unittest.main()
