"""Writes a C table of the template's files, so that the command needs no data folder.

Usage: embed.py OUTPUT FOLDER FILE...
"""

import sys
from pathlib import Path


def main(output: str, folder: str, *files: str) -> None:
    lines = ['#include "designer.h"', "", "const struct template_file template_files[] = {"]
    for file in map(Path, files):
        name = file.resolve().relative_to(Path(folder).resolve()).as_posix()
        text = "".join(f"\\{byte:03o}" for byte in file.read_bytes())
        lines.append(f'    {{"{name}", "{text}"}},')
    Path(output).write_text("\n".join([*lines, "    {0}};", ""]), encoding="ascii")


if __name__ == "__main__":
    main(*sys.argv[1:])
