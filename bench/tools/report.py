"""Rewrites the tables of the README and the docs from the JSON in bench/results.

A table stands between the lines `<!-- table NAME -->` and `<!-- end -->`.
"""

import argparse
import re
import sys
from pathlib import Path

from tables import TABLES

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"(<!-- table ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)


def render(match: re.Match[str]) -> str:
    heading, *rows = TABLES[match[2]]()
    lines = [heading, ["---"] * len(heading), *rows]
    return match[1] + "".join(f"| {' | '.join(line)} |\n" for line in lines) + match[3]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; fail on a stale page")
    check = parser.parse_args().check
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        old = page.read_text(encoding="utf-8")
        new = BLOCK.sub(render, old)
        if not check:
            page.write_text(new, encoding="utf-8")
        elif new != old:
            print(f"{page.name} is out of date; run python3 bench/tools/report.py", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
