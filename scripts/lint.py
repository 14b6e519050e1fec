"""Lints the files and folders named, or the whole project. Start it through scripts/lint.

clang-tidy takes seconds a file, so each pass is noted in .ci/tidied, by a hash of all that it depended
on. That file is committed, so a new machine reads only what has changed since.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = ["src", "tests", "bench", "scripts", "examples", "deploy", ".ci"]
TIDIED = ROOT / ".ci/tidied"
TIDY = Path(os.environ["TENURE_CLANG_TOOLS"]) / "clang-tidy"
COMPILER = "clang-22"
BUILD = ROOT / os.environ.get("TENURE_BUILD", "build")

INCLUDE = re.compile(rb'^\s*#\s*include\s+"([^"]+)"', re.MULTILINE)
SHELL = re.compile(rb"#!.*\b(ba)?sh\b|# shellcheck shell=")
# What shapes the meaning of a file. The rest, such as the build's precompiled header, is left out.
MEANINGFUL = ("-I", "-D", "-isystem", "-std=")


def files_under(paths: list[Path]) -> list[Path]:
    found = {file for path in paths for file in [path, *path.rglob("*")] if file.is_file()}
    return sorted(found)


def is_shell(file: Path) -> bool:
    with file.open("rb") as stream:
        return SHELL.match(stream.readline(200)) is not None


def compile_flags() -> dict[Path, list[str]]:
    flags = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        if Path(entry["file"]).resolve().is_relative_to(BUILD):
            continue  # the build makes it, perhaps later
        words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
        flags[Path(entry["file"]).resolve()] = [w for w in words if w.startswith(MEANINGFUL)]
    return flags


@cache
def includes(file: Path) -> list[Path]:
    names = [name.decode() for name in INCLUDE.findall(file.read_bytes())]
    bases = [file.parent, ROOT / "src", ROOT / "tests"]
    return [(base / name).resolve() for name in names for base in bases if (base / name).is_file()]


def with_includes(file: Path) -> set[Path]:
    found, pending = set(), [file]
    while pending:
        if (next_file := pending.pop()) not in found:
            found.add(next_file)
            pending += includes(next_file)
    return found


def stamp(source: Path, flags: list[str]) -> str:
    digest = hashlib.sha256(" ".join([COMPILER, *flags]).replace(str(ROOT), "").encode())
    configs = [folder / ".clang-tidy" for folder in source.parents if folder.is_relative_to(ROOT)]
    for file in sorted(with_includes(source)) + [config for config in configs if config.exists()]:
        digest.update(os.path.relpath(file, ROOT).encode() + b"\0" + file.read_bytes() + b"\0")
    return f"{os.path.relpath(source, ROOT)} {digest.hexdigest()[:16]}"


def run(command: list[str | Path]) -> bool:
    result = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if result.returncode != 0:
        # Headers are reached through links in the build folder. Name the real files.
        text = result.stdout.decode(errors="replace")
        text = re.sub(r"build/(debug/)?include/\w+/", "src/", text).replace(f"{ROOT}/", "")
        print(re.sub(r"\d+ warnings? generated\.\n", "", text), end="", flush=True)
    return result.returncode == 0


def precompiled_header(folder: Path) -> Path:
    header = folder / "common.pch"
    flags = ["-std=gnu++23", "-DFMT_SHARED", "-fpch-instantiate-templates", "-x", "c++-header"]
    compiler = TIDY.with_name(COMPILER)
    subprocess.run([compiler, *flags, ROOT / "cmake/common.hpp", "-o", header], check=True)
    return header


def tidy(source: Path, flags: list[str], header: Path) -> bool:
    passed = stamp(source, flags)
    if not run([TIDY, "--quiet", source, "--", *flags, "-include-pch", header]):
        return False
    with TIDIED.open("a") as notes:
        notes.write(passed + "\n")
    return True


def tidied() -> set[str]:
    """The last note on each file that still exists. The others are dropped."""
    last = {line.split()[0]: line for line in TIDIED.read_text().splitlines()}
    notes = {line for name, line in last.items() if (ROOT / name).exists()}
    TIDIED.write_text("".join(line + "\n" for line in sorted(notes)))
    return notes


def main(arguments: list[str]) -> int:
    for argument in arguments:
        if not Path(argument).exists():
            sys.exit(f"scripts/lint: {argument} does not exist")
    files = files_under([Path(a).resolve() for a in arguments] or [ROOT / f for f in FOLDERS])
    cpp = [file for file in files if file.suffix in (".cpp", ".hpp")]
    shell = [file for file in files if is_shell(file)]

    results = []
    if cpp:
        results.append(run(["clang-format-19", "--dry-run", "--Werror", *cpp]))
    if shell:
        results.append(run(["shellcheck", "--external-sources", *shell]))

    flags = compile_flags()
    sources = {file for file in cpp if file.suffix == ".cpp"}
    for source in sorted(sources - flags.keys()):
        print(f"{os.path.relpath(source, ROOT)}: no CMake target builds this file")
        results.append(False)
    sources &= flags.keys()
    # A header is checked as part of a source file that includes it.
    for header in (file for file in cpp if file.suffix == ".hpp"):
        users = sorted(source for source in flags if header in with_includes(source))
        if sources.isdisjoint(users):
            sources.update(users[:1])

    passed = tidied()
    fresh = [source for source in sorted(sources) if stamp(source, flags[source]) not in passed]
    if fresh:
        with TemporaryDirectory() as folder, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            header = precompiled_header(Path(folder))
            results += pool.map(lambda source: tidy(source, flags[source], header), fresh)
        tidied()

    print(
        f"Lint {'passed' if all(results) else 'FAILED'}: {len(cpp)} C++ files and {len(shell)} "
        f"scripts; clang-tidy read {len(fresh)}, and {len(sources) - len(fresh)} had passed before."
    )
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
