"""Prints how many tests passed, from a folder of JUnit reports. Prints nothing if it has none."""

import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree


def verdict(case: ElementTree.Element) -> str:
    tags = {child.tag for child in case}
    if tags & {"failure", "error"}:
        return "failed"
    return "skipped" if "skipped" in tags else "passed"


def main(folder: Path) -> None:
    reports = [ElementTree.parse(path) for path in folder.glob("*.xml")]
    counts = Counter(verdict(case) for report in reports for case in report.iter("testcase"))
    if counts:
        print(", ".join(f"{counts[word]} {word}" for word in ("passed", "failed", "skipped")))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
