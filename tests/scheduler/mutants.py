"""Breaks one rule at a time in a copy of its source, and expects the random simulation to object."""

import json
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

# The promise that must be reported, the file, its text, and what takes that text's place.
MUTANTS = [
    (1, "rules/limits.cpp", "!(meter.use + charge).fits_in(meter.cap)", "!charge.fits_in(meter.cap)"),
    (2, "budgets/guarantees.cpp", "  shed(state, pool, account);", ""),
    (3, "eviction/rights.cpp", "guaranteed && victim.account != rights.account", "false"),
    (4, "eviction/claims.cpp", "release_victims(state, claimant);\n      start_claimed(",
     "if (slot % 2 == 0) continue; release_victims(state, claimant); start_claimed("),
    (5, "rules/lanes.cpp", "verdict.hold->rule == Rule::room",
     "(verdict.hold->rule == Rule::room ||"
     " (verdict.hold->rule == Rule::too_big && pool.head.borrowing == none))"),
    (6, "fleet/placement.cpp", "gpus * mix.price(card.kind)", "std::rand() % 2"),
]


def build_mutant(build, scratch, name, before, after):
    commands = json.loads((build / "compile_commands.json").read_text())
    (entry,) = [each for each in commands if each["file"].endswith(f"src/scheduler/{name}")]
    source = Path(entry["file"]).read_text()
    assert source.count(before) == 1, f"{name} no longer has, once: {before}"
    (scratch / "mutant.cpp").write_text(source.replace(before, after))
    words = shlex.split(entry["command"])
    words[words.index("-o") :] = ["-w", "-o", scratch / "mutant.o", "-c", scratch / "mutant.cpp"]
    subprocess.run(words, cwd=build, check=True)

    steps = ["ninja", "-t", "commands", "-s", "random_simulation"]
    link = subprocess.run(steps, cwd=build, check=True, capture_output=True, text=True).stdout
    # An object on the command line keeps the library's own from being linked.
    mutated = shlex.join([str(scratch / "mutant.o"), "-o", str(scratch / "program")])
    subprocess.run(link.replace("-o random_simulation", mutated), shell=True, cwd=build, check=True)
    return scratch / "program"


def main(build):
    missed = 0
    for promise, name, before, after in MUTANTS:
        with tempfile.TemporaryDirectory() as scratch:
            program = build_mutant(build, Path(scratch), name, before, after)
            report = subprocess.run([program, "1", "3000"], capture_output=True, text=True).stdout
        caught = re.search(rf"^seed \d+: {promise}: (?!it hung).*", report, re.MULTILINE)
        print(f"{name}: {caught[0] if caught else f'promise {promise} was NOT reported'}")
        missed += not caught
    print(f"mutants: {len(MUTANTS) - missed} passed, {missed} failed")
    return missed


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
