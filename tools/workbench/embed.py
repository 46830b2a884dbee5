"""Writes the page's files as C arrays. Usage: embed.py OUTPUT FILE..."""

import sys
from pathlib import Path


def array(index: int, data: bytes) -> str:
    rows = (",".join(map(str, data[start:start + 32])) for start in range(0, len(data), 32))
    return f"static const unsigned char file{index}[] = {{\n" + ",\n".join(rows) + "};\n"


def main(output: str, *names: str) -> None:
    paths = [Path(name) for name in names]
    arrays = "".join(array(index, path.read_bytes()) for index, path in enumerate(paths))
    rows = "".join(f'{{"/{path.name}", file{index}, sizeof file{index}}},\n' for index, path in enumerate(paths))
    table = f"const struct page_file page_files[] = {{\n{rows}{{NULL, NULL, 0}}}};\n"
    Path(output).write_text(f'#include "tools/workbench/server.h"\n{arrays}{table}', encoding="ascii")


if __name__ == "__main__":
    main(*sys.argv[1:])
