"""Best-first search over skeletons: short ones with small tables and promising parents first."""

import heapq
import math
from collections.abc import Iterator
from itertools import count

import numpy as np

from whichside.ilp.database import Meter
from whichside.ilp.language import Language
from whichside.ilp.search.beam import Aim, Beam
from whichside.ilp.search.pool import Pool
from whichside.ilp.search.skeletons import Skeleton
from whichside.ilp.search.tables import Tables

MOST_ROWS = 400_000
MOST_PIECES = 3
MOST_WAITING = 100_000
# A skeleton's cost is in doublings of its table.
LITERAL_COST = 1.5
MERIT_BONUS = 3.0
FREE_ROWS = 3000


def explore(
    language: Language, tables: Tables, pool: Pool, meter: Meter, aim: Aim
) -> Iterator[None]:
    """Adds parts to `pool`, and pauses after each skeleton. `aim` may be tightened meanwhile."""
    bonus = 0.0 if language.settings.search == "bf" else MERIT_BONUS
    tickets = count()
    queue: list[tuple[float, int, Skeleton, float, int | None]] = []
    searched: set[int] = set()
    best_gain = 1.0

    def enqueue(skeleton: Skeleton, merit: float, rows: int, counted: bool) -> None:
        cost = math.log2(rows + FREE_ROWS) + LITERAL_COST * skeleton.least_size - bonus * merit
        heapq.heappush(queue, (cost, next(tickets), skeleton, merit, rows if counted else None))

    enqueue(tables.root, 0, 1, counted=False)
    while queue:
        _, _, skeleton, merit, rows = heapq.heappop(queue)
        meter.spend(30)
        if skeleton.least_size > aim.most_size or skeleton.fingerprint in searched:
            continue
        can_grow = len(skeleton.literals) + 2 <= aim.most_size
        can_grow &= len(skeleton.types) < language.settings.max_vars
        makes_parts = len(skeleton.pieces) <= 1 or tables.can_join(skeleton)
        if not (makes_parts or can_grow):
            searched.add(skeleton.fingerprint)
            continue
        if rows is None:
            if 0 < (rows := tables.count_rows(skeleton)) <= MOST_ROWS:
                enqueue(skeleton, merit, rows, counted=True)
            continue
        searched.add(skeleton.fingerprint)
        examples = tables.rows(skeleton).examples
        reached = np.bincount(examples, minlength=pool.positives)[: pool.positives] > 0
        if (reached & aim.wanted).sum() < aim.least_positives or tables.repeats_variables(skeleton):
            continue
        merit *= 0.5
        if makes_parts and (table := tables.with_bits(skeleton)):
            found = Beam(language, pool, meter, skeleton, table, aim).search()
            best_gain = max(best_gain, found)
            merit = max(merit, found / best_gain)
        for child in skeleton.extensions(language, meter) if can_grow else ():
            if len(child.pieces) <= MOST_PIECES and child.least_size <= aim.most_size:
                enqueue(child, merit, rows, counted=False)
        if len(queue) > MOST_WAITING:
            queue[:] = heapq.nsmallest(MOST_WAITING // 2, queue)
        yield
