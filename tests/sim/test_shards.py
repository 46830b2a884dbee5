"""--shard and onhit merge."""

import json
import os
import re
import unittest

from harness import HERE, ONHIT, SimTest

RUN = "sim Brawl --runs 101 --seed 7 --compare Whetstone --compare Claws,Keen --json"


class Shards(SimTest):
    def shard(self, part, line=RUN, status=0):
        name = f"shard-{len(list(self.folder.glob('shard-*')))}.json"
        self.write(name, self.onhit(f"{line} --shard {part}", status=status).stdout)
        return name

    def test_merged_shards_give_the_same_bytes_in_any_order(self):
        line = RUN + " --compare Cursed"
        whole = self.onhit(line + " --csv whole.csv --html whole.html", status=1).stdout
        shards = [self.shard(f"{i}/3", line, status=1) for i in (3, 1, 2)]
        self.assertEqual(self.onhit("merge --json --csv parts.csv --html parts.html", *shards, status=1).stdout, whole)
        for ending in "csv", "html":
            self.assertEqual(*[(self.folder / f"{name}.{ending}").read_bytes() for name in ("whole", "parts")])

    def test_huge_and_tiny_amounts_merge_exactly(self):
        for damage in "1e-12", "1e200":
            line = f"sim Practice --runs 30 --json --with Wild,Post.MaxHealth=1e300,Damage={damage}"
            merged = self.onhit("merge --json", self.shard("1/2", line), self.shard("2/2", line)).stdout
            self.assertEqual(merged, self.onhit(line).stdout)

    def test_what_is_kept_does_not_grow_with_the_runs(self):
        line = "sim Practice --with Wild --seconds 1 --json --shard 1/1 --runs"
        few, many = [len(self.onhit(line, runs).stdout) for runs in ("2000", "8000")]
        self.assertLess(many, 1.1 * few)

    def test_a_shard_may_have_no_fights(self):
        line = "sim Practice --runs 1 --json"
        merged = self.onhit("merge --json", self.shard("1/2", line), self.shard("2/2", line)).stdout
        self.assertEqual(merged, self.onhit(line).stdout)

    def test_the_documented_gnu_parallel_commands_work(self):
        manual = (HERE.parents[1] / "docs/balance.md").read_text()
        commands = re.search(r"```sh\n(parallel .*?)```", manual, re.DOTALL)[1]
        commands = commands.replace("Monsoon", "Brawl").replace("100000", "100")
        environment = {**os.environ, "PATH": f"{ONHIT.parent}:{os.environ['PATH']}", "HOME": str(self.folder.parent)}
        merged = self.run_command(["bash", "-ec", commands], env=environment).stdout
        self.assertEqual(merged, self.run_command("onhit sim Brawl --runs 100", env=environment, shell=True).stdout)
        self.assertIn("100 fights", (self.folder / "report.html").read_text())

    def test_shards_that_overlap_are_refused(self):
        half = self.shard("1/2")
        for other in half, self.shard("2/3"):
            result = self.onhit("merge", half, other, status=1)
            self.assertIn(f"'{other}' overlaps", result.stderr)
            self.assertEqual(result.stdout, "")

    def test_shards_from_other_rules_or_options_are_refused(self):
        first = self.shard("1/2")
        others = {
            self.shard("2/2", RUN + " --seconds 99"): "another --seconds",
            self.shard("2/2", RUN + " --with Trinket"): "other alternatives",
            self.shard("2/2", RUN.replace("Brawl", "Practice")): "another encounter",
        }
        rules = self.folder / "scripts/rules.lua"
        rules.write_text(rules.read_text().replace("0.5 + math", "0.6 + math"))
        others[self.shard("2/2")] = "different rules"
        for other, cause in others.items():
            self.assertIn(cause, self.onhit("merge", first, other, status=1).stderr)

    def test_a_changed_sheet_is_different_rules(self):
        self.write("scripts/more.lua", 'local costs = sheet "costs.csv"\nitem "Gem" { state = { n = costs.a.N } }')
        shards = []
        for part in 1, 2:
            self.write("costs.csv", f"Name,N\na,1\nb,{part}\n")
            shards.append(self.shard(f"{part}/2"))
        self.assertIn("different rules", self.onhit("merge", *shards, status=1).stderr)

    def test_line_endings_and_a_byte_order_mark_make_no_difference(self):
        whole, first = self.onhit(RUN).stdout, self.shard("1/2")
        self.write("scripts/rules.lua", (self.folder / "scripts/rules.lua").read_text().replace("\n", "\r\n"))
        second = self.shard("2/2")
        self.write(second, "\ufeff" + (self.folder / second).read_text().replace("\n", "\r\n"))
        self.assertEqual(self.onhit("merge --json", first, second).stdout, whole)

    def test_a_missing_shard_is_reported(self):
        result = self.onhit("merge", self.shard("1/3"), self.shard("3/3"), status=1)
        self.assertIn("67 fights of the 101 planned for each alternative, on seeds 7 to 39, 74 to 107", result.stdout)
        self.assertIn("a shard is missing", result.stderr)

    def test_what_is_not_a_whole_shard_is_refused(self):
        text = (self.folder / self.shard("1/1")).read_text()
        miscounted = json.loads(text)
        miscounted["tallies"][0]["counts"][0] += 1
        causes = {
            "": "not a whole shard",
            text[: len(text) // 2]: "not a whole shard",
            self.onhit(RUN).stdout: "is not a shard",
            json.dumps(miscounted): "damaged",
            text.replace('"rows"', '"rose"'): "damaged",
        }
        for content, cause in causes.items():
            self.write("bad.json", content)
            self.assertIn(cause, self.onhit("merge bad.json", status=1).stderr)
        self.assertIn("there is no file", self.onhit("merge missing.json", status=1).stderr)
        self.assertIn("does not take --runs", self.onhit("merge bad.json --runs 5", status=2).stderr)


unittest.main()
