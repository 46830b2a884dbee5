"""The figures of a report, against values worked out by hand or from the fights' own logs."""

import math
import shlex
import statistics
import unittest

from harness import ONHIT, SimTest, find

T_QUANTILE_FOR_20 = 2.093024054


def student_tails(t, freedom):
    """By integrating the density, which shares nothing with the command's method."""
    scale = math.gamma((freedom + 1) / 2) / math.gamma(freedom / 2) / math.sqrt(freedom * math.pi)
    step = abs(t) / 20000
    inside = sum((1 + ((i + 0.5) * step) ** 2 / freedom) ** (-(freedom + 1) / 2) for i in range(20000))
    return 1 - 2 * scale * inside * step


class Figures(SimTest):
    def logged_fights(self, options=""):
        command = shlex.quote(str(ONHIT)) + " run --encounter Brawl " + options
        return [self.replay(f"{command} --seed {seed}") for seed in range(1, 21)]

    def test_a_ten_percent_proc_for_300_percent_lands_inside_the_interval(self):
        result = self.baseline("Practice --runs 3000 --with Lucky")
        rate = result["damage_per_second"]["mean"]
        self.assert_covers(rate, 13)
        # Ten swings a fight, each adding 30 with a chance of a tenth.
        self.assertAlmostEqual(rate["high"] - rate["value"], 1.96 * math.sqrt(10 * 81) / 10 / math.sqrt(3000), 2)
        self.assertAlmostEqual(find(result["procs"], name="Lucky")["roll_rate"], 0.1, delta=0.005)
        self.assertAlmostEqual(find(result["damage"], name="Lucky")["share"], 3 / 13, delta=0.01)
        self.assertEqual(find(result["damage"], name="Swing")["per_fight"], 100)

    def test_a_fight_without_luck_has_no_spread(self):
        result = self.baseline("Practice --runs 50 --with Damage=0.1")
        self.assertEqual(result["damage_dealt"]["deviation"], 0)
        self.assertEqual(result["time_to_kill"]["mean"], {"value": 10, "low": 10, "high": 10})
        self.assertEqual(result["time_to_kill"]["histogram"]["counts"], [50])
        self.assertAlmostEqual(result["win_rate"]["low"], 50 / (50 + 1.959964**2))
        self.assertEqual(result["win_rate"]["high"], 1)

    def test_one_fight_gives_no_interval_for_a_mean(self):
        mean = self.baseline("Practice --runs 1")["damage_dealt"]["mean"]
        self.assertEqual(mean, {"value": 100, "low": None, "high": None})

    def test_figures_and_tests_agree_with_the_logs_of_the_same_seeds(self):
        before, after = self.logged_fights(), self.logged_fights("--with Damage=12")
        baseline, changed = self.alternatives("Brawl --runs 20 --compare Damage=12")
        wins = [fight["seconds"] for fight in before if fight["won"]]
        self.assertEqual((baseline["won"], baseline["lost"]), (len(wins), 20 - len(wins)))
        self.assertAlmostEqual(baseline["time_to_kill"]["mean"]["value"], statistics.mean(wins))
        taken = sorted(fight["taken"] for fight in before)
        reach = T_QUANTILE_FOR_20 * statistics.stdev(taken) / math.sqrt(20)
        self.assertAlmostEqual(baseline["damage_taken"]["mean"]["high"], statistics.mean(taken) + reach, 6)
        self.assertAlmostEqual(baseline["damage_taken"]["p25"]["value"], taken[4], delta=0.004 * taken[4])
        self.assertAlmostEqual(baseline["damage_taken"]["min"], taken[0])

        gained = sum(new["won"] and not old["won"] for old, new in zip(before, after))
        self.assertEqual(changed["difference"]["win_rate"]["changed"], gained)
        chances = {"win_rate": 2 / 2**gained}
        measures = {
            "time_to_kill": lambda fight: fight["seconds"] if fight["won"] else math.nan,
            "damage_per_second": lambda fight: fight["dealt"] / fight["seconds"],
            "damage_dealt": lambda fight: fight["dealt"],
            "damage_taken": lambda fight: fight["taken"],
        }
        for key, measure in measures.items():
            changes = [round(measure(new) - measure(old), 9) for old, new in zip(before, after)]
            changes = [change for change in changes if not math.isnan(change)]
            self.assertAlmostEqual(changed["difference"][key]["value"], statistics.mean(changes))
            t = statistics.mean(changes) / statistics.stdev(changes) * math.sqrt(len(changes))
            chances[key] = max(student_tails(t, len(changes) - 1), 2 / 2 ** sum(map(bool, changes)))
        corrected = 0
        for rank, key in enumerate(sorted(chances, key=chances.get)):
            corrected = max(corrected, min(1, chances[key] * (5 - rank)))
            self.assertAlmostEqual(changed["difference"][key]["p"], corrected, 6, key)
            self.assertEqual(changed["difference"][key]["real"], corrected < 0.05)

        ranked = sorted(before, key=lambda f: (f["won"], f["dealt"] / (f["seconds"] if f["won"] else 1)))
        for name, rank in ("worst", 0), ("median", 9), ("best", 19):
            self.assertEqual(self.replay(baseline["fights"][name]["replay"]), ranked[rank])

    def test_percentiles_are_those_of_a_known_distribution(self):
        # One swing of 5 to 15, evenly spread.
        dealt = self.baseline("Practice --runs 4000 --seconds 1 --with Wild")["damage_dealt"]
        for key, expected in ("p5", 5.5), ("p50", 10), ("p95", 14.5):
            self.assert_covers(dealt[key], expected)
            self.assertLess(dealt[key]["high"] - dealt[key]["low"], 0.45)
        histogram = dealt["histogram"]
        self.assertEqual((histogram["from"], histogram["width"], sum(histogram["counts"])), (5, 0.5, 4000))
        self.assertTrue(all(150 < count < 250 for count in histogram["counts"]), histogram)

    def test_a_proc_that_only_edits_a_hit_is_counted(self):
        result = self.baseline("Practice --runs 300 --with Keen")
        rate = find(result["procs"], name="Keen")["roll_rate"]
        self.assertAlmostEqual(rate, 0.25, delta=0.03)
        self.assertEqual(find(result["damage"], name="Swing")["crit_rate"], rate)

    def test_ai_choices_are_counted_even_if_never_reached(self):
        choices = self.baseline("Concert --runs 3")["ai"]
        self.assertEqual(
            [(each["choice"], each["fired_per_fight"], each["refusals"]) for each in choices],
            [("use Shout", 3, {"cooldown": 7}), ("use Swing", 7, {}), ("approach", 0, {})],
        )

    def test_uptime_counts_overlapping_instances_once_and_instant_effects_never(self):
        effects = self.baseline("Concert --runs 2")["effects"]
        self.assertEqual(find(effects, name="Proud")["uptime"], 0.4)
        self.assertEqual(find(effects, name="Echo"), find(effects, uptime=0, applied_per_fight=3))
        scratched = find(self.baseline("Practice --runs 2 --with Claws")["effects"], name="Scratched")
        self.assertEqual((scratched["side"], scratched["on"], scratched["uptime"]), ("foe", "Post", 0.9))

    def test_uptime_is_a_share_of_the_time_alive(self):
        result = self.baseline("Practice --runs 2 --with Claws,Post.MaxHealth=40")
        self.assertEqual(find(result["effects"], name="Scratched")["uptime"], 0.75)
        self.assertEqual(find(result["units"], name="Post")["seconds_alive"], 4)

    def test_the_timeline_follows_the_fights_that_are_still_going(self):
        timeline = self.baseline("Practice --runs 2 --seconds 2.5")["timeline"]
        self.assertEqual([point["dealt_per_second"] for point in timeline], [10, 10, 0])
        timeline = self.baseline("Brawl --runs 200 --with Hero.Wild=0,Hero.Lucky=0,Damage=1")["timeline"]
        self.assertLess(timeline[-1]["running"], 0.5)
        # The Brute swings first, so each second the Hero deals 1 in the fights that it survives.
        for point, following in zip(timeline, timeline[1:]):
            self.assertAlmostEqual(point["dealt_per_second"], following["running"] / point["running"])

    def test_a_fight_that_runs_out_of_time_is_undecided(self):
        result = self.baseline("Practice --runs 4 --seconds 3")
        self.assertEqual((result["undecided"], result["win_rate"]["value"], result["time_to_kill"]), (4, 0, None))
        self.assertIn("--seconds 3", result["fights"]["best"]["replay"])

    def test_the_hero_is_on_the_side_that_the_outcome_follows(self):
        for strength in 1, 1000:
            self.assertIn("The hero is Hero.", self.onhit(f"sim Brawl --runs 1 --with Hero.Damage={strength}").stdout)
        self.assertIn("The hero is Hero.", self.onhit("sim Brawl --runs 1 --seconds 1").stdout)
        self.assertEqual(self.baseline("Practice --runs 1 --hero Post")["damage_taken"]["max"], 100)
        self.assertIn("spawns no Bard", self.onhit("sim Practice --hero Bard", status=2).stderr)

    def test_script_errors_are_counted_with_a_seed_that_shows_them(self):
        result = self.baseline("Practice --runs 200 --with Cursed", status=1)
        (error,) = result["errors"]
        self.assertRegex(error["text"], r"scripts/rules.lua:\d+: .*the curse strikes")
        self.assertEqual(error["times"], round(200 * find(result["procs"], name="Cursed")["per_fight"]))
        self.assertEqual(error["fights"], result["fights_with_errors"])
        self.assertAlmostEqual(error["fights"], 200 * (1 - 0.95**10), delta=20)
        self.assertIn("the curse strikes", self.replay(error["replay"], status=1)["errors"][0])
        text = self.onhit("sim Practice --runs 200 --with Cursed", status=1)
        self.assertIn(error["replay"], text.stdout)
        self.assertIn(f"{error['fights']} of 200 fights had script errors", text.stderr)

    def test_lost_events_are_an_error(self):
        self.write("onhit.lua", 'project "Small" { limits = { events = 5 } }')
        self.assertIn("events were lost", self.onhit("sim Concert --runs 2", status=1).stdout)


unittest.main()
