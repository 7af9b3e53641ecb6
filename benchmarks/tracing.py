"""How well and how fast ink is traced: python benchmarks/tracing.py FOLDER_OF_PROBLEMS...

Each panel is also traced from a simulated second scan, which must give the same strokes.
"""

import argparse
import time
from pathlib import Path

import cv2
import numpy as np
from tables import header, row

from whichside.images.decoding import decode
from whichside.images.folders import picture_paths
from whichside.images.pictures import gray_of
from whichside.logo.fidelity import fidelity
from whichside.logo.geometry import is_closed
from whichside.logo.render import render
from whichside.synthesis.ink.tracing import trace, warm_up

COLUMNS = ("Panels", "Count", "Fidelity ≥ 0.9", "Same when rescanned", "CPU ms: median", "mean")


def rescanned(panel: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Two to six times larger, blurred, faded and grainy, with four specks."""
    factor = random.uniform(2, 6)
    large = cv2.resize(panel, None, fx=factor, fy=factor).astype(np.float32)
    large = cv2.GaussianBlur(large, (0, 0), factor * random.uniform(0.2, 0.5))
    for centre in random.integers(0, len(large), (4, 2)).tolist():
        cv2.circle(large, centre, int(factor * random.uniform(0, 0.6)), 0, cv2.FILLED)
    ink, paper = random.uniform(0, 110), random.uniform(215, 255)
    grain = 4 * random.standard_normal(large.shape, np.float32)
    return (ink + large * (paper - ink) / 255 + grain).clip(0, 255).astype(np.uint8)


def inventory(drawing) -> list[tuple[bool, bool]]:
    return sorted((is_closed(stroke), stroke.filled) for stroke in drawing)


def measure(path: Path, random: np.random.Generator) -> tuple[bool, float, float]:
    panel = gray_of(decode(path.read_bytes(), str(path)))
    start = time.process_time()
    (drawing,) = trace(panel, rivals=0)
    elapsed = 1000 * (time.process_time() - start)
    same = np.nan
    if max(panel.shape) < 200:
        same = inventory(trace(rescanned(panel, random), rivals=0)[0]) == inventory(drawing)
    return fidelity(panel, render(drawing, *panel.shape[::-1])) >= 0.9, same, elapsed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    folders = parser.parse_args().folders
    warm_up()
    header(*COLUMNS)
    for folder in folders:
        random = np.random.default_rng(0)
        sides = sorted([*folder.glob("*/left"), *folder.glob("*/right")])
        faithful, same, times = np.array([measure(p, random) for p in picture_paths(sides)]).T
        agreement = "–" if np.isnan(same).all() else f"{np.nanmean(same):.1%}"
        speed = f"{np.median(times):.1f}", f"{times.mean():.1f}"
        row(folder.name, len(times), f"{faithful.mean():.1%}", agreement, *speed)


if __name__ == "__main__":
    main()
