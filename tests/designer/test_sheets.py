import os
import subprocess
import unittest

from harness import ONHIT, CommandTest

ROWS = [
    ["Name", "MaxHP", "Speed", "Dodge", "Boss", "Note"],
    ["rat", "3", "1.5", "15%", "FALSE", ""],
    ["ogre", "1200", "-0.25", "2.5%", "TRUE", 'Größe, "big"; slow'],
]
EXPECTED = """{
  rat = { MaxHP = 3, Speed = 1.5, Dodge = 0.15, Boss = false },
  ogre = { MaxHP = 1200, Speed = -0.25, Dodge = 0.025, Boss = true, Note = 'Größe, "big"; slow' },
}"""


def saved(separator=",", ending="\n", decimal=".", quote_all=False, pad=""):
    def cell(text):
        text = text.replace(".", decimal)
        if quote_all or separator in text or '"' in text:
            return '"' + pad + text.replace('"', '""') + pad + '"'
        return pad + text + pad

    return "".join(separator.join(map(cell, row)) + ending for row in ROWS)


def shifted(text):
    return "".join("," + line for line in text.splitlines(keepends=True))


FORMS = {
    "clean": saved(),
    "no last line end": saved().rstrip(),
    "CRLF": saved(ending="\r\n"),
    "CR": saved(ending="\r"),
    "UTF-8 mark": saved().encode("utf-8-sig"),
    "UTF-16 with tabs": b"\xff\xfe" + saved("\t", "\r\n").encode("utf-16-le"),
    "UTF-16, big-endian": b"\xfe\xff" + saved().encode("utf-16-be"),
    "semicolons": saved(";"),
    "semicolons with decimal commas": saved(";", decimal=","),
    "German": saved(";", decimal=",").replace("TRUE", "WAHR").replace("FALSE", "FALSCH"),
    "quoted decimal commas": saved(decimal=","),
    "tabs with decimal commas": saved("\t", decimal=","),
    "tabs without quoting": "\n".join("\t".join(row) for row in ROWS),
    "everything quoted": saved(quote_all=True),
    "padded": saved(pad=" "),
    "padded inside quotes": saved(quote_all=True, pad="\u00a0 "),
    "empty rows": "\n,,,\n" + saved(ending="\n\n,,,,,\n"),
    "empty columns": shifted(saved(ending=",,\n")),
    "title": "Monsters,,,,,\n,,,,,\n" + saved(),
    "centred title": ",,Monsters,,,\nSecond line\n" + saved(),
    "title with commas over semicolons": "Monsters, v2\nFor June, July\n" + saved(";", decimal=","),
    "Excel's sep line": "sep=|\r\n" + saved("|", "\r\n"),
    "Unreal's corner": saved().replace("Name", "---").replace("TRUE", "True").replace("1200", "1200.000000"),
    "empty corner": saved().replace("Name", ""),
    "thousands": saved().replace("1200", '"1,200"'),
    "thousands with points": saved(";", decimal=",").replace("1200", "1.200"),
    "typographic numbers": saved(";", decimal=",").replace("1200", "1\u202f200").replace("-", "\u2212"),
    "a space before the percent sign": saved().replace("%", "\u00a0%"),
    "a row of totals": saved() + "TOTAL:,1203,1.25,,,\n",
    "totals and rounded means": saved() + "Summe,1203,1.25,17.5%,,all\nAverage,601.5,0.6,9%,,\n",
    "exponent": saved().replace("1200", "1.2E+03"),
}


class SheetTest(CommandTest):
    def play(self, body, top="", status=0):
        self.write("play.lua", f'{top}\nscenario("play", function()\n{body}\nend)')
        return self.onhit("test", "play.lua", status=status)

    def read(self, content, body, options="nil", status=0):
        self.write("s.csv", content)
        return self.play(body, f'local s = sheet("s.csv", {options})', status)


class Values(SheetTest):
    def test_every_way_of_saving_gives_the_same_values(self):
        for index, content in enumerate(FORMS.values()):
            self.write(f"{index}.csv", content)
        self.write("all.lua", "\n".join(
            f'scenario("{name}", function() expect(sheet "{index}.csv", {EXPECTED}) end)'
            for index, name in enumerate(FORMS)))
        self.assertIn(f"{len(FORMS)} passed", self.onhit("test", "all.lua"))

    def test_subtotals_are_left_out_but_a_name_that_only_sounds_like_one_stays(self):
        self.read("N,A\nrat,1\nbat,2\nPests total,3\nTotal Recall,9\nogre,1\nBig subtotal,10\nGrand total,13\n",
                  "expect(s, { rat = { A = 1 }, bat = { A = 2 }, ['Total Recall'] = { A = 9 }, ogre = { A = 1 } })")

    def test_a_row_that_may_be_totals_is_refused_until_the_option_says(self):
        for name, content in ("Total", "N,A\nx,1\ny,2\nTotal,9\n"), ("All", "N,A,B\nx,1,2\ny,2,2\nz,6,1\nAll,9,5\n"):
            self.assertIn(f'{{ totals = {{ "{name}" }} }}', self.read(content, "", status=1))
            self.read(content, f"expect({{ s.x.A, s.{name} }}, {{ 1 }})", f'{{ totals = {{ "{name}" }} }}')
            self.read(content, f"expect(s.{name}.A, 9)", "{ totals = {} }")
        self.assertIn("list of up to 100 row names", self.read(content, "", "{ totals = true }", status=1))

    def test_numeric_headers_make_curves_in_any_order_and_with_gaps(self):
        self.read("---,10,1,5\nStrength,100,10,\nFlat,,7,\n",
                  "expect({ s.Strength(0), s.Strength(4), s.Strength(99), s.Flat(5) }, { 10, 40, 100, 7 })")

    def test_curves_may_step_and_have_decimal_commas_in_their_headers(self):
        self.read(";0,5;1,5\nPower;1,25;2,5\n", "expect({ s.Power(1.4), s.Power(1.5) }, { 1.25, 2.5 })",
                  '{ interpolate = "step" }')

    def test_one_column_under_an_empty_corner_is_no_title(self):
        self.read("Stats\n,1\nHealth,5\n", "expect(s.Health(3), 5)")

    def test_whole_numbers_name_rows_as_numbers(self):
        self.read("Level,XP\n1,0\n2,100\n", "expect({ #s, s[2].XP }, { 2, 100 })")

    def test_codes_lists_and_lines_stay_text(self):
        self.read('N,A,B,C,D,E\r\nx,007,12345678901234567890,1.2.3,"(a=1,b=2)","one\r\ntwo"\r\n',
                  'expect(s.x, { A = "007", B = "12345678901234567890", C = "1.2.3", '
                  'D = "(a=1,b=2)", E = "one\\ntwo" })')

    def test_a_range_among_numbers_and_an_unreal_array_stay_text(self):
        self.read("N,A,B\nx,1-3,(1)\ny,2,\n", 'expect(s.x, { A = "1-3", B = "(1)" })')

    def test_three_decimals_follow_the_separator(self):
        self.read("N,A\nx,1.125\n", "expect(s.x.A, 1.125)")
        self.read("N;A\nx;1,125\n", "expect(s.x.A, 1.125)")

    def test_the_decimal_option_settles_a_doubt(self):
        self.read("N\tA\nx\t1.125\n", "expect(s.x.A, 1.125)", '{ decimal = "." }')
        self.read("N\tA\nx\t1.125\n", "expect(s.x.A, 1125)", '{ decimal = "," }')

    def test_an_empty_cell_is_nil_but_an_unknown_column_is_an_error(self):
        self.read(saved(), "expect(s.rat.Note, nil) expect(s.nobody, nil)")
        self.assertIn("s.csv has no column 'MaxHp'; did you mean 'MaxHP'?",
                      self.read(saved(), "print(s.rat.MaxHp)", status=1))


class Mistakes(SheetTest):
    def test_each_names_its_line_and_cell(self):
        for content, message in [
            ("N,A\r\n\r\nrat,1\r\nrat,2\r\n", "s.csv:4: error: cell A4 repeats the row name 'rat' of cell A3"),
            ('N,A\nx,"two\nlines"\nx,2\n', "s.csv:4: error: cell A3 repeats the row name"),
            ("N,A,B,A\nx,1,2,3\n", "s.csv:1: error: cell D1 repeats the header 'A' of cell B1"),
            ("N,1,1.0\nx,1,2\n", "cell C1 repeats the header"),
            ("N,1,2\nx,5,lots\n", "s.csv:2: error: cell C2 holds 'lots', but a curve takes only numbers"),
            ("N,1,2\nx,,\n", "cell A2 names the curve 'x', which has no values"),
            ("N,1,Note\nx,5,6\n", "cell C1 holds 'Note', but cell B1 holds '1'"),
            ("N,A\nx,1\ny,1,5\n", "cell C3 holds '5', but has no header in row 1"),
            ("Version,2\nN,A,B\nx,1,2\n", "error: cell B2 "),
            ("N,A\nx,1\n,2\n", "cell A3 is empty, so its row has no name"),
            ("N,A\nx,1\nN,A\n", "cell A3 starts the header again"),
            ('N,A\nx,"1,234"\n', "cell B2 holds 1,234, which could be 1234 or 1.234"),
            ("N;A\nx;1.234\n", "cell B2 holds 1.234, which could be 1.234 or 1234"),
            ("N\tA\nx\t1.234\n", "cell B2 holds 1.234, which could be"),
            ("N;A;B\nx;1,5;2.5\n", "cell C2 holds 2.5, but cell B2 holds 1,5"),
            ("N,A\nx,#DIV/0!\n", "cell B2 holds #DIV/0!, so its formula failed"),
            ("N,A\nx,1\ny,(0.25)\n", "cell B3 holds (0.25) in a column of numbers"),
            ("N;A\nx;1,5 €\ny;2\n", "cell B2 holds 1,5 € in a column of numbers"),
            ("N,A\nx,1\ny,\uff15\n", "cell B3 holds \uff15 in a column of numbers"),
            ("N,A\nx,#WERT!\n", "cell B2 holds #WERT!, so its formula failed"),
            ("N,A\nx,1e999\n", "cell B2 holds 1e999, which is too large"),
            ('N,A\nx,"open\ny,2\n', "s.csv:2: error: cell B2 has a quote that is misplaced or never closed"),
            ("N,A\nx,Größe\n".encode("cp1252"), "cell B2 is not UTF-8"),
            ("N,A\nx,1\n".encode("utf-16-le"), "save it as CSV UTF-8"),
            ("N,A\nx," + "y" * 70000, "cell B2 passes the limit of 65535 bytes"),
            ("", "the sheet has no header"),
            ("N:A\nx:1\n", "the sheet has no header"),
        ]:
            with self.subTest(message):
                output = self.read(content, "", status=1)
                self.assertIn(message, output)
                self.assertIn("[sheet]", output)

    def test_a_sheet_cannot_leave_the_project(self):
        self.write("secret.csv", saved())
        self.write("game/onhit.lua", "")
        os.symlink("../secret.csv", self.folder / "game/link.csv")
        for path in "../secret.csv", "..\\\\secret.csv", "a/../../secret.csv", self.folder / "secret.csv", "link.csv":
            with self.subTest(path):
                self.write("game/scripts/a.lua", f'local s = sheet "{path}"')
                self.assertIn("would leave the project", self.onhit("check", "--project", "game", status=1))

    def test_a_missing_sheet_a_workbook_and_a_wrong_option_are_named(self):
        self.assertIn("play.lua:1: error: there is no sheet no.csv", self.play("", 'sheet "no.csv"', 1))
        self.assertIn("sheet reads .csv and .tsv files", self.play("", 'sheet "s.xlsx"', 1))
        self.assertIn("no option 'decimals'", self.read(saved(), "", '{ decimals = "." }', 1))


class InAProject(SheetTest):
    def setUp(self):
        super().setUp()
        self.write("onhit.lua", "")
        self.write("data/stats.csv", "---,1,3\nHealth,100,300\n")
        self.write("data/npcs.csv", saved())
        self.write("scripts/deep/units.lua", """
            local stats, npcs = sheet "data/stats.csv", sheet "./data\\\\npcs.csv"
            attribute "MaxHealth" {}
            pool "Health" { max = self.owner.MaxHealth }
            unit "Ogre" {
              attributes = { MaxHealth = stats.Health(self.level) },
              ResolveDamage = function(self, hit) hit.amount = npcs.rat.Note or npcs.rat.MaxHP end,
            }""")

    def test_both_forms_of_a_rule_read_it_before_and_after_a_patch(self):
        self.play("""
            local ogre = spawn("Ogre", { level = 2 })
            expect(ogre.Health, 200)
            expect(ogre:damage(50).amount, 3)
            expect(reload 'item "New" {}', true)
            expect(ogre:damage(50).amount, 3)""")

    def test_a_stand_alone_file_reads_from_its_own_folder(self):
        (self.folder / "onhit.lua").unlink()
        self.write("data/alone.lua", 'local s = sheet "npcs.csv" scenario("a", function() expect(s.rat.MaxHP, 3) end)')
        self.onhit("test", "data/alone.lua")

    def test_a_rule_cannot_read_one_while_it_runs(self):
        self.assertIn("a rule cannot read a sheet", self.play(
            'spawn("Ogre", { items = { Late = 1 } })', 'item "Late" { OnApply = function() sheet "s.csv" end }', 1))

    def test_a_recording_keeps_the_sheet_that_it_was_made_with(self):
        self.write("scripts/fight.lua", """encounter "Fight" {
            steps = { self.owner:spawn "Ogre", self.owner:spawned("Ogre"):damage(50) } }""")
        self.onhit("run", "--encounter", "Fight", "--record", "fight.rec")
        self.write("data/npcs.csv", "Name,MaxHP,Note\nrat,9,\n")
        self.assertIn("(97 left)", self.onhit("replay", "fight.rec", "--log"))

    def test_saving_it_reloads(self):
        with subprocess.Popen([ONHIT, "describe", "Ogre", "--watch"], cwd=self.folder, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True) as watcher:
            try:
                self.assertIn("MaxHealth 100", self.until_watching(watcher))
                self.write("data/stats.new", "---;1\nHealth;12,5\n")
                (self.folder / "data/stats.new").replace(self.folder / "data/stats.csv")
                self.assertIn("MaxHealth 12.5", self.until_watching(watcher))
            finally:
                watcher.kill()


class UnrealTags(CommandTest):
    LIST = """
[/Script/GameplayTags.GameplayTagsSettings]
+CommonlyReplicatedTags=State.Other
+GameplayTagRedirects=(OldTagName="Old",NewTagName="New")
+GameplayTagList=(Tag="State.Stun",DevComment="Can't \\"move\\", (at all)\\n기절")
;+GameplayTagList=(Tag="Commented.Out",DevComment="")
GameplayTagList = ( DevComment="Tag=Not", Tag=Ability.Jump )
+GameplayTagList=(Tag="Gone")
-GameplayTagList=(Tag="Gone")
+GameplayTagList=(Tag="Ability.Jump")
"""
    DECLARATION = 'tags {\n  "Ability.Jump",\n  "State.Stun", -- Can\'t "move", (at all) 기절\n}\n'

    def test_only_the_tag_list_counts_however_it_was_saved(self):
        for content in self.LIST, self.LIST.replace("\n", "\r\n").encode("utf-16"), self.LIST.encode("utf-8-sig"):
            self.write("tags.ini", content)
            self.assertEqual(self.onhit("import-tags", "tags.ini"), self.DECLARATION)

    def test_a_broken_entry_or_a_file_without_tags_prints_no_declaration(self):
        for content, message in [
            (self.LIST + '+GameplayTagList=(Tag="Cut', "tags.ini:11: error: this entry cannot be read"),
            ('+GameplayTagList=(Tag="Two words")', "tags.ini:1: error: 'Two words' is not a tag"),
            (self.LIST + "!GameplayTagList=ClearArray", "it declares no tags"),
        ]:
            self.write("tags.ini", content)
            output = self.onhit("import-tags", "tags.ini", status=1)
            self.assertIn(message, output)
            self.assertNotIn("tags {", output)


unittest.main()
