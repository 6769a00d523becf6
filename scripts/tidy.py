"""Runs clang-tidy on those of the given files that have not passed it with the same inputs.

usage: tidy.py BUILD FILE...
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "spgpu" / "clang-tidy"


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def flags_of(source: Path, entries: list[dict[str, str]]) -> list[str]:
    """A file of a unity build has no entry. Like clang-tidy, take that of its nearest neighbour."""
    entry = max(entries, key=lambda one: len(os.path.commonprefix([one["file"], str(source)])))
    words = shlex.split(entry["command"])
    return words[: words.index("-o")]


def passes(source: Path, build: Path, entries: list[dict[str, str]], settings: str) -> bool:
    flags = flags_of(source, entries)
    digest = hashlib.sha256(repr((settings, flags)).encode())
    for name in shlex.split(output_of(*flags, "-M", source).replace("\\\n", ""))[1:]:
        digest.update(Path(name).read_bytes())
    record = PASSED / digest.hexdigest()
    if record.exists():
        return True
    run = subprocess.run(
        ["clang-tidy", "-p", build, "--quiet", source], capture_output=True, text=True
    )
    if run.returncode == 0:
        record.touch()
    else:
        print(run.stdout, run.stderr, flush=True)
    return run.returncode == 0


def main() -> int:
    build, *sources = (Path(argument).resolve() for argument in sys.argv[1:])
    entries = json.loads((build / "compile_commands.json").read_text())
    entries = [entry for entry in entries if entry["file"].endswith((".c", ".cpp"))]
    settings = output_of("clang-tidy", "--version") + Path(".clang-tidy").read_text()
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        verdicts = list(pool.map(lambda source: passes(source, build, entries, settings), sources))
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
