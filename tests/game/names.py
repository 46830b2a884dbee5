"""The engine's C knows nothing of the sample game."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FORMS = "item|effect|ability|zone|projectile|unit|encounter|attribute|pool|slot|bucket|event"
# The language's default pool.
OF_THE_LANGUAGE = {"Health"}
# Plain English too, so these may open a sentence.
ORDINARY = re.compile(r"\b(Cross|Damage|Luck|Might|Reload|Special|Strength|Well) (?=[a-z])")


def game_names():
    names = set(re.findall(r'"([\w.]+)"', (ROOT / "scripts/tags.lua").read_text()))
    for folder in ("scripts", "abilities", "items"):
        for path in (ROOT / folder).rglob("*.lua"):
            names.update(re.findall(rf'^(?:{FORMS}) "([\w.]+)"', path.read_text(), re.MULTILINE))
    return names - OF_THE_LANGUAGE


class Names(unittest.TestCase):
    def test_no_name_of_the_sample_game_is_in_the_engine(self):
        names = game_names()
        self.assertLessEqual({"Rampage", "Bandit", "Empower", "Stamina", "Status.Weakened"}, names)
        any_name = re.compile(r"\b(?:%s)\b" % "|".join(map(re.escape, names)))
        sources = [path for path in (ROOT / "engine").rglob("*") if path.suffix in (".c", ".h", ".inc")]
        self.assertTrue(sources)
        found = [
            f"{path.relative_to(ROOT)}:{number}: {name}"
            for path in sources
            for number, line in enumerate(path.read_text().splitlines(), 1)
            for name in any_name.findall(ORDINARY.sub("", line))
        ]
        self.assertFalse(found, "\n" + "\n".join(found))


if __name__ == "__main__":
    unittest.main()
