"""Prints the named clauses that recur in the rules of a folder's solved problems.

    python scripts/learn_concepts.py ../shared/data/classic > concepts.json

The shipped file is services/whichside/pipeline/solving/concepts.json.
"""

import sys
from pathlib import Path

from whichside.api import ConceptFile, SolveRequest
from whichside.bench.discovery import find_problems
from whichside.common.context import Context
from whichside.images.folders import read_problem
from whichside.pipeline.operations.solve import solve
from whichside.pipeline.solving.concepts import learn_concepts

NOTHING_LEARNED = ConceptFile(format_version=1, concepts=[])


def main():
    theories = []
    for problem in find_problems(Path(sys.argv[1]), (), None):
        files = read_problem(problem.path)
        request = SolveRequest(
            left=files.left, right=files.right, sheet=files.sheet, concepts=NOTHING_LEARNED
        )
        reply = solve(request, Context())
        if reply.status == "solved":
            theories.append(reply.rule.saved.theory)
    print(learn_concepts(theories).model_dump_json(indent=1, exclude_defaults=True))


if __name__ == "__main__":
    main()
