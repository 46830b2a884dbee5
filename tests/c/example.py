"""Keeps the example in docs/c-api.md true: `extract PAGE` prints its C, and `check PAGE PROGRAM` runs that."""

import pathlib
import re
import subprocess
import sys


def block(page, language):
    text = pathlib.Path(page).read_text(encoding="utf-8")
    return re.search(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL).group(1)


def main(action, page, program=None):
    if action == "extract":
        sys.stdout.write(block(page, "c"))
        return
    printed = subprocess.run([program], check=True, stdout=subprocess.PIPE, text=True).stdout
    if printed != block(page, "text"):
        sys.exit(f"{page} shows other output than its example prints:\n{printed}")


if __name__ == "__main__":
    main(*sys.argv[1:])
