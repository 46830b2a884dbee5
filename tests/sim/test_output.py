"""The CSV file and the page."""

import csv
import json
import unittest
from html.parser import HTMLParser

from harness import SimTest, find

NAMES = ["=SUM(A1)", "@home", "-2+3", "<script>alert(1)</script>", 'it\'s "A, B" & $(co)', "Mk.II é"]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts.append(text)

    def count(self, tag):
        return sum(name == tag for name, _ in self.tags)


class Output(SimTest):
    def rows(self, name):
        with open(self.folder / name, encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file, strict=True))

    def test_the_csv_holds_the_reports_numbers(self):
        _, changed = self.alternatives("Brawl --runs 50 --compare Damage=9 --csv out.csv")
        rows = [row for row in self.rows("out.csv") if row["alternative"] == "Damage=9"]
        expected = [
            (find(rows, table="outcome", statistic="win_rate"), changed["win_rate"]),
            (find(rows, name="damage_taken", statistic="p50"), changed["damage_taken"]["p50"]),
            (find(rows, table="difference", statistic="damage_per_second"), changed["difference"]["damage_per_second"]),
        ]
        for row, estimate in expected:
            for column in "value", "low", "high":
                self.assertAlmostEqual(float(row[column]), estimate[column])
        lucky = find(rows, table="damage", name="Lucky", statistic="per_fight")
        self.assertAlmostEqual(float(lucky["value"]), find(changed["damage"], name="Lucky")["per_fight"])

    def test_the_page_has_its_charts_and_needs_no_other_file(self):
        self.onhit("sim Brawl --runs 60 --sweep Whetstone=0..2 --html out.html")
        page = Page(self.folder / "out.html")
        charts = [attributes["aria-label"] for tag, attributes in page.tags if tag == "svg"]
        self.assertEqual(charts, ["Sweep"] * 4 + ["Histogram", "Damage over time"] * 4)
        self.assertEqual(page.count("circle"), 12)
        self.assertFalse([tag for tag, attributes in page.tags if {"src", "href"} & attributes.keys()])

    def test_charts_hold_only_numbers_when_nothing_happens(self):
        self.write("scripts/more.lua", 'encounter "Nothing" { steps = { self.owner:spawn "Hero" } }')
        for line in "Nothing --runs 1", "Practice --runs 3 --seconds 0.5 --sweep Damage=0":
            text = self.onhit(f"sim {line} --html out.html").stdout + (self.folder / "out.html").read_text()
            self.assertNotRegex(text, r"\b(nan|inf)\b")

    def test_users_names_stay_text(self):
        items = [f'item({json.dumps(name, ensure_ascii=False)}, {{ extends = "Lucky" }})' for name in NAMES]
        self.write("scripts/more.lua", "\n".join(items))
        self.write("onhit.lua", 'project "<img src=x>" {}')
        line = "Practice --runs 20 --rank-items --with Cursed.OnHit.chance=0 --csv out.csv --html out.html"
        alternatives = self.alternatives(line)
        page = Page(self.folder / "out.html")
        self.assertEqual(page.count("script") + page.count("img"), 0)
        rows = self.rows("out.csv")
        for name in NAMES:
            self.assertIn(name, page.texts)
            cell = "'" + name if name[0] in "=@-" else name
            self.assertTrue(find(rows, alternative=cell, table="damage", name=cell, statistic="share"))
            item = find(alternatives, name=name)
            self.assertEqual(self.replay(item["fights"]["best"]["replay"])["dealt"], item["damage_dealt"]["max"])

    def test_a_report_overwrites_only_an_earlier_report(self):
        for _ in range(2):
            self.onhit("sim Practice --runs 1 --csv out.csv --html out.html")
        self.write("stats.csv", "Name,Health\nOgre,5\n")
        for option in "--csv stats.csv", "--html scripts/rules.lua", "--html out.csv":
            before = (self.folder / option.split()[1]).read_bytes()
            self.assertIn("left alone", self.onhit("sim Practice " + option, status=2).stderr)
            self.assertEqual((self.folder / option.split()[1]).read_bytes(), before)

    def test_a_file_that_cannot_be_written_is_found_before_the_fights(self):
        for path in "missing/out.csv", "scripts":
            result = self.onhit("sim Practice --runs 1000000000 --csv", path, status=2)
            self.assertIn("cannot be written", result.stderr)
        self.assertIn("cannot be written", self.onhit("sim Practice --runs 1 --csv /dev/full", status=1).stderr)


unittest.main()
