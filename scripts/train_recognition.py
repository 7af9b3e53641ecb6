"""Rebuilds the recognition model from dreams alone. Needs the `train` extra (PyTorch).

python scripts/train_recognition.py
"""

import argparse
import time
from collections.abc import Sequence
from itertools import combinations, pairwise
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from whichside.dreaming.agent import Agent
from whichside.dreaming.drawings.patterned import PIXEL, TILE_PX, Tile, TileModel
from whichside.logo.drawing import Drawing, Segment
from whichside.logo.geometry import end_pose, points
from whichside.synthesis.pens import network
from whichside.synthesis.pens.network import CORNER, LINE, PENS, SIZE, SPACING

BATCH, CROP_PX = 12, 96
FIRST_DREAMS, DREAMS_A_STEP = 3000, 1
REPORT_EVERY = 500
LINE_SPREAD_PX, CORNER_SPREAD_PX = 1.8, 2.4
PEN, ACTIVE = 4, 5
CELLS = np.dstack(np.meshgrid(*[np.arange(0.5, TILE_PX, 2, dtype=np.float32)] * 2)).reshape(-1, 2)


def in_pixels(places: np.ndarray) -> np.ndarray:
    return (places * (1, -1) / PIXEL + (TILE_PX - 1) / 2).astype(np.float32)


def squared_distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return ((a * a).sum(1)[:, None] + (b * b).sum(1) - 2 * a @ b.T).clip(0)


def true_corners(drawing: Drawing) -> np.ndarray:
    """Free ends, crossings, and joints at which the direction, curvature or pen changes."""

    def runs_on(a: Segment, b: Segment) -> bool:
        bend = a.sweep / a.length - b.sweep / b.length
        smooth = abs(end_pose(a).heading - b.heading) < 1 and abs(bend) < 0.6
        return smooth and a.pen.pattern == b.pen.pattern

    found = []
    for stroke in drawing:
        found += [stroke.segments[0][:2], end_pose(stroke)[:2]]
        for a, b in pairwise(stroke.segments):
            found += [] if runs_on(a, b) else [end_pose(a)[:2], b[:2]]
    paths = [points(s, 2) @ (1, 1j) for stroke in drawing for s in stroke.segments]
    for a, b in combinations(paths, 2):
        along, across, offset = np.diff(a)[:, None], np.diff(b), b[:-1] - a[:-1, None]
        area = (along.conj() * across).imag + 1e-12
        here, there = (offset.conj() * across).imag / area, (offset.conj() * along).imag / area
        steep = abs(area) > 0.25 * abs(along) * abs(across)
        met = steep & (abs(here - 0.5) < 0.5) & (abs(there - 0.5) < 0.5)
        found += [(z.real, z.imag) for z in (a[:-1, None] + here * along)[met]]
    return np.array(found)


def labels(drawing: Drawing, active: np.ndarray) -> np.ndarray:
    """For each cell: line heat, corner heat, the nearest pen's size, spacing and pattern."""
    segments = [segment for stroke in drawing for segment in stroke.segments]
    cells = CELLS[active.ravel()]
    patterns = np.array([network.PATTERNS.index(segment.pen.pattern) for segment in segments])
    apart = np.array(
        [squared_distances(in_pixels(points(s, PIXEL)), cells).min(0) for s in segments]
    )
    # Where two pens run together the choice between them must at least be consistent.
    nearest = (np.sqrt(apart) + 0.3 * patterns[:, None]).argmin(0)
    to_corner = squared_distances(in_pixels(true_corners(drawing)), cells).min(0)
    marks = np.array([segment.pen[1:] for segment in segments]) / PIXEL / network.TYPICAL_MARK_PX
    result = np.zeros((6, *active.shape), np.float16)
    result[LINE, active] = np.exp(-apart.min(0) / (2 * LINE_SPREAD_PX**2))
    result[CORNER, active] = np.exp(-to_corner / (2 * CORNER_SPREAD_PX**2))
    result[SIZE, active], result[SPACING, active] = np.log(marks.clip(0.1))[nearest].T
    result[PEN, active] = patterns[nearest]
    result[ACTIVE] = active
    return result


def exact_labels(tiles: Sequence[Tile]) -> list[np.ndarray]:
    """The reward: it reads each dream's program, which the network never sees."""
    return [labels(drawing, network.near_ink(gray)) for drawing, gray in tiles]


def batch(dreams: list[tuple[np.ndarray, np.ndarray]], rng: Random) -> tuple[Tensor, Tensor]:
    """Random crops, turned and mirrored."""
    pictures, targets = [], []
    for gray, target in rng.sample(dreams, BATCH):
        top, left = (rng.randint(0, (TILE_PX - CROP_PX) // 2) for _ in range(2))
        gray = gray[None, 2 * top : 2 * top + CROP_PX, 2 * left : 2 * left + CROP_PX]
        target = target[:, top : top + CROP_PX // 2, left : left + CROP_PX // 2]
        turns, flip = rng.randrange(4), rng.choice((1, -1))
        pictures.append(np.rot90(gray, turns, (1, 2))[:, ::flip])
        targets.append(np.rot90(target, turns, (1, 2))[:, ::flip])
    cells = functional.pixel_unshuffle(1 - torch.from_numpy(np.array(pictures)) / 255, 2)
    return cells, torch.from_numpy(np.array(targets)).float()


class DenseLayers(nn.Module):
    """The network's layers on whole grids, with the cells far from ink set to zero."""

    def __init__(self) -> None:
        super().__init__()
        self.linear, self.norms = nn.ModuleDict(), nn.ModuleDict()

    def forward(self, cells: Tensor, active: Tensor) -> Tensor:
        self.masks = [functional.max_pool2d(active, 2**level) for level in range(network.LEVELS)]
        cells = (cells * active).contiguous(memory_format=torch.channels_last)
        with torch.autocast("cpu", torch.bfloat16):
            return network.forward(self, cells).float()

    def convolve(self, name: str, features: Tensor, source: int, level: int, channels: int):
        if name not in self.linear:
            stride = 1 + level - source
            self.linear[name] = nn.Conv2d(features.shape[1], channels, 3, stride, 1, bias=False)
            self.norms[name] = nn.BatchNorm2d(channels)
        features = self.norms[name](self.linear[name](features))
        return (features * self.masks[level].to(features.dtype)).relu_()

    def project(self, name: str, features: Tensor, channels: int):
        if name not in self.linear:
            self.linear[name] = nn.Conv2d(features.shape[1], channels, 1)
        return self.linear[name](features)

    def enlarge(self, features: Tensor, level: int):
        features = functional.interpolate(features, scale_factor=2)
        return features * self.masks[level].to(features.dtype)

    def save(self, path: Path) -> None:
        arrays = {}
        for name, layer in self.eval().linear.items():
            if name in self.norms:
                layer = nn.utils.fuse_conv_bn_eval(layer, self.norms[name])
            arrays[name] = layer.weight.detach().permute(2, 3, 1, 0).half().numpy()
            arrays[f"{name}_bias"] = layer.bias.detach().half().numpy()
        np.savez_compressed(path, **arrays)


def losses(outputs: Tensor, targets: Tensor) -> Tensor:
    active = targets[:, ACTIVE] > 0
    outputs, targets = outputs.permute(0, 2, 3, 1)[active], targets.permute(0, 2, 3, 1)[active]
    line, corner = (
        functional.binary_cross_entropy_with_logits(outputs[:, channel], targets[:, channel])
        for channel in (LINE, CORNER)
    )
    on_line = targets[:, LINE] / targets[:, LINE].sum()
    pen = functional.cross_entropy(outputs[:, PENS], targets[:, PEN].long(), reduction="none")
    marks = outputs[:, [SIZE, SPACING]] - targets[:, [SIZE, SPACING]]
    marks = marks.abs().sum(1) * (targets[:, PEN] > 0)
    return torch.stack((4 * line, 10 * corner, 0.9 * pen @ on_line, 0.2 * marks @ on_line))


class Learner:
    """H: remembers each night's dreams, and takes one step on a sample of all that it has had."""

    def __init__(self, steps: int, rng: Random) -> None:
        self.rng = rng
        self.dreams: list[tuple[np.ndarray, np.ndarray]] = []
        self.losses: list[Tensor] = []
        self.model = DenseLayers()
        self.model(torch.zeros(2, 4, 8, 8), torch.ones(2, 1, 8, 8))  # Creates the layers.
        self.model.linear["output"].bias.data[[LINE, CORNER]] = torch.tensor((-1.5, -3.5))
        self.model.to(memory_format=torch.channels_last)
        self.optimiser = torch.optim.AdamW(self.model.parameters(), weight_decay=0.03, fused=True)
        self.schedule = torch.optim.lr_scheduler.OneCycleLR(
            self.optimiser, 8e-3, total_steps=steps, pct_start=0.08, anneal_strategy="linear"
        )

    def wonder(self, rng: np.random.Generator) -> int:
        return DREAMS_A_STEP if self.dreams else FIRST_DREAMS

    def learn(self, experience: Sequence[Tile], verdict: list[np.ndarray], *, awake: bool) -> None:
        self.dreams += zip((gray for _, gray in experience), verdict, strict=True)
        cells, targets = batch(self.dreams, self.rng)
        parts = losses(self.model(cells, targets[:, ACTIVE, None]), targets)
        self.optimiser.zero_grad()
        parts.sum().backward()
        self.optimiser.step()
        self.schedule.step()
        self.losses.append(parts.detach())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=14000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--output", type=Path, default=network.WEIGHTS)
    options = parser.parse_args()
    torch.manual_seed(options.seed)
    learner, rng = Learner(options.steps, Random(options.seed)), np.random.default_rng(options.seed)
    agent = Agent(TileModel(), learner, exact_labels)
    for step in range(1, options.steps + 1):
        agent.dream(rng)
        if step % REPORT_EVERY == 0:
            means = torch.stack(learner.losses[-REPORT_EVERY:]).mean(0).numpy().round(3)
            print(f"step {step}: line, corner, pen, marks {means}; {time.process_time():.0f} s")
    learner.model.save(options.output)


if __name__ == "__main__":
    main()
