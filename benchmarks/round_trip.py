"""Types the rules of each solve back into check, and counts those whose verdicts differ.

python benchmarks/round_trip.py FOLDER ... [--every 1] [--alternatives 1]
"""

import argparse
from pathlib import Path

from tables import header, row

from whichside.bench.discovery import find_problems
from whichside.client import Client


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--every", type=int, default=1, help="Take one problem in so many.")
    parser.add_argument("--alternatives", type=int, default=1)
    options, client = parser.parse_args(), Client()
    header("Problems", "Rules", "Same verdicts", "Differ")
    for folder in options.folders:
        tried, differing = 0, []
        for problem in find_problems(folder, [], None)[:: options.every]:
            solved = client.solve(problem.path, include=())
            for rule in filter(None, [solved.rule, *solved.alternatives[: options.alternatives]]):
                checked = client.check(rule.term, problem.path, effort="quick")
                tried += 1
                if [panel.name for panel in checked.exceptions] != rule.exceptions:
                    differing.append(f"{problem.name}: {rule.term}")
        row(folder.name, tried, tried - len(differing), "; ".join(differing))


if __name__ == "__main__":
    main()
