"""Fits the dreams' shipped prior: python scripts/fit_dream_prior.py PROBLEMS

PROBLEMS holds one folder for each problem, with left/ and right/. Their panels are pooled, so sides
and answers play no part. Only tallies are kept: no figure is copied.
"""

import json
import sys
from pathlib import Path

from whichside.common.context import Context
from whichside.dreaming.agent import Real
from whichside.dreaming.drawings.model import DrawingModel, Picture
from whichside.dreaming.drawings.prior import BUILT_IN, FITTED_PATH, FORMAT_VERSION, Prior
from whichside.images.folders import picture_paths
from whichside.images.panels import read_panels
from whichside.logo.interpreter import run
from whichside.pipeline.solving import perceiving

BUILT_IN_WEIGHT = 200
"""In panels. It keeps alive what the problems happen to lack."""


def main(problems: Path) -> None:
    model = DrawingModel(Prior(BUILT_IN).weighing(BUILT_IN_WEIGHT))
    paths = picture_paths(sorted([*problems.glob("*/left"), *problems.glob("*/right")]))
    for path in paths:
        panel = read_panels([path.read_bytes()], str(path))
        drawn = perceiving.draw({str(path): panel}, [], Context())
        (source,) = perceiving.sources_of(drawn)
        model.learn(Real([Picture(run(source, drawn.library).drawing)]))
    tallies = model.prior.weighing(100).tallies
    rounded = {name: [round(share, 1) for share in bins] for name, bins in tallies.items()}
    text = json.dumps({"format_version": FORMAT_VERSION, "panels": len(paths), "tallies": rounded})
    FITTED_PATH.write_text(text.replace('], "', '],\n "') + "\n", encoding="utf-8")
    print(FITTED_PATH.read_text(encoding="utf-8"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
