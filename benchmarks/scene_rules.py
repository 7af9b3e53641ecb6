"""Templates for rules about scenes. A seed fills each with shapes, inks and relations.

A rule is judged on the generator's own figures, and never on what the solver sees.
"""

from collections.abc import Callable
from itertools import combinations, permutations
from random import Random
from typing import NamedTuple

from scene_drawing import COLOURS, FILLS, SHAPES, Figure, Scene

DIRECTIONS = {"above": 1j, "below": -1j, "left of": -1, "right of": 1}
OFF_LINE = 1.5
"""How far from a line a centre may be, and still be on it."""


class Rule(NamedTuple):
    text: str
    holds: Callable[[Scene], bool]
    counts: range = range(2, 10)
    lined_up: int = 0
    """So many figures are put on a line, in half of the scenes that are tried."""
    cast: str = ""
    """Every scene has such a figure, so that "every" is about something."""


class Words:
    """What one problem's rule may speak of, in a random order."""

    def __init__(self, rng: Random) -> None:
        self.palette = tuple(COLOURS) if rng.random() < 0.7 else FILLS
        self.shapes = rng.sample(SHAPES, 3)
        self.inks = rng.sample(self.palette, len(self.palette))
        self.traits = rng.sample([*self.shapes[:2], *self.inks[:2]], 4)
        self.sorts = [f"{self.inks[i % len(self.inks)]} {self.shapes[i]}" for i in range(3)]
        self.ways = [rng.choice(["above", "below"]), rng.choice(["left of", "right of"])]
        self.likeness = rng.choice(["shape", "ink"])
        self.reach = rng.randint(22, 30)
        rng.shuffle(self.ways)


def those(words: str, scene: Scene) -> Scene:
    return [figure for figure in scene if is_a(words, figure)]


def is_a(words: str, figure: Figure) -> bool:
    return all(word in (figure.shape, figure.ink) for word in words.split())


def lies(first: Figure, way: str, second: Figure) -> bool:
    return ((first.place - second.place) / DIRECTIONS[way]).real > 0


def near(first: Figure, second: Figure, reach: int) -> bool:
    return first != second and abs(first.place - second.place) < reach


def alike(first: Figure, second: Figure, *fields: str) -> bool:
    return first != second and all(getattr(first, f) == getattr(second, f) for f in fields)


def unlike(first: Figure, second: Figure) -> bool:
    return first.shape != second.shape and first.ink != second.ink


def in_line(figures: Scene) -> bool:
    places = [figure.place for figure in figures]
    start, end = max(combinations(places, 2), key=lambda ends: abs(ends[0] - ends[1]))
    way = (end - start) / abs(end - start)
    return all(abs(((place - start) / way).imag) < OFF_LINE for place in places)


def some(count: int, test: Callable[..., bool]) -> Callable[[Scene], bool]:
    """So many different figures pass the test."""
    return lambda scene: any(test(*figures) for figures in permutations(scene, count))


def every(words: str, text: str, test: Callable[[Figure, Figure], bool]) -> Rule:
    def holds(scene: Scene) -> bool:
        return all(any(x != y and test(x, y) for y in scene) for x in those(words, scene))

    return Rule(f"every {words} {text}", holds, range(3, 9), cast=words)


def placed(first: str, way: str, second: str) -> Rule:
    holds = some(2, lambda x, y: is_a(first, x) and is_a(second, y) and lies(x, way, y))
    return Rule(f"a {first} is {way} a {second}", holds)


def there_is(words: str) -> Rule:
    return Rule(f"there is a {words}", lambda scene: bool(those(words, scene)))


def either(first: Rule, second: Rule) -> Rule:
    text = f"either {first.text} or {second.text}"
    return Rule(text, lambda scene: first.holds(scene) or second.holds(scene), range(2, 8))


def together(*rules: Rule) -> Rule:
    text = ", and ".join(rule.text for rule in rules)
    return rules[0]._replace(text=text, holds=lambda scene: all(r.holds(scene) for r in rules))


def twins(_: Words) -> Rule:
    holds = some(2, lambda x, y: alike(x, y, "shape", "ink"))
    return Rule("two are alike in shape and ink", holds, range(2, 7))


def one_by_another(w: Words) -> Rule:
    return placed(w.sorts[0], w.ways[0], w.sorts[1])


def every_by_some(w: Words) -> Rule:
    (a, b, *_), way = w.traits, w.ways[0]
    return every(a, f"is {way} some {b}", lambda x, y: is_a(b, y) and lies(x, way, y))


def every_has_a_match(w: Words) -> Rule:
    a, b, _ = w.shapes
    return every(a, f"has the ink of some {b}", lambda x, y: is_a(b, y) and x.ink == y.ink)


def every_by_its_like(w: Words) -> Rule:
    a, way = w.inks[0], w.ways[0]
    text = f"is {way} one of its shape"
    return every(a, text, lambda x, y: x.shape == y.shape and lies(x, way, y))


def every_near_some(w: Words) -> Rule:
    a, b, *_ = w.traits
    text = f"is within {w.reach + 8} of some {b}"
    return every(a, text, lambda x, y: is_a(b, y) and near(x, y, w.reach + 8))


def one_beyond_all(w: Words) -> Rule:
    a, b, way = w.inks[0], w.shapes[0], w.ways[0]

    def holds(scene: Scene) -> bool:
        return any(all(lies(x, way, y) for y in those(b, scene)) for x in those(a, scene))

    return Rule(f"some {a} is {way} every {b}", holds, cast=b)


def either_sort(w: Words) -> Rule:
    return either(there_is(w.sorts[0]), there_is(w.sorts[1]))


def either_placing(w: Words) -> Rule:
    (a, b, _), (c, d, *_) = w.shapes, w.inks
    return either(placed(a, w.ways[0], b), placed(c, w.ways[1], d))


def twins_or_placing(w: Words) -> Rule:
    return either(twins(w), placed(w.traits[0], w.ways[0], w.traits[1]))


def sort_or_count(w: Words) -> Rule:
    a = w.shapes[1]
    three = Rule(f"three or more are {a}", lambda scene: len(those(a, scene)) >= 3)
    return either(there_is(w.sorts[0]), three)


def two_pairs(_: Words) -> Rule:
    def test(x: Figure, y: Figure, z: Figure, w: Figure) -> bool:
        return alike(x, y, "shape", "ink") and z.shape == w.shape and z.ink != w.ink

    text = "two pairs are each alike in shape, one in ink and one not"
    return Rule(text, some(4, test), range(4, 7))


def pair_and_pair(w: Words) -> Rule:
    holds = some(4, lambda x, y, z, v: alike(x, y, w.likeness) and alike(z, v, w.likeness))
    return Rule(f"two pairs are each alike in {w.likeness}", holds, range(4, 6))


def two_placings(w: Words) -> Rule:
    (a, b, _), (c, d, *_) = w.shapes, w.inks
    return together(placed(a, w.ways[0], b), placed(c, w.ways[1], d))


def chain(w: Words) -> Rule:
    (a, b, c), way = w.shapes, w.ways[0]

    def test(x: Figure, y: Figure, z: Figure) -> bool:
        return (x.shape, y.shape, z.shape) == (a, b, c) and lies(x, way, y) and lies(y, way, z)

    return Rule(f"a {a} is {way} a {b} that is {way} a {c}", some(3, test), range(3, 8))


def bent_chain(w: Words) -> Rule:
    (a, b, c, _), (one, two) = w.traits, w.ways

    def test(x: Figure, y: Figure, z: Figure) -> bool:
        return is_a(a, x) and is_a(b, y) and is_a(c, z) and lies(x, one, y) and lies(y, two, z)

    return Rule(f"a {a} is {one} a {b} that is {two} a {c}", some(3, test), range(3, 8))


def near_its_opposite(w: Words) -> Rule:
    a = w.sorts[0]
    holds = some(2, lambda x, y: is_a(a, x) and unlike(x, y) and near(x, y, w.reach))
    return Rule(f"a {a} is within {w.reach} of one of another shape and ink", holds)


def near_its_like(w: Words) -> Rule:
    holds = some(2, lambda x, y: alike(x, y, w.likeness) and near(x, y, w.reach))
    return Rule(f"two of one {w.likeness} are within {w.reach}", holds)


def larger_like(w: Words) -> Rule:
    a, b, _ = w.shapes
    holds = some(2, lambda x, y: (x.shape, y.shape, x.ink) == (a, b, y.ink) and x.size > y.size)
    return Rule(f"a {a} is larger than a {b} of its ink", holds)


def exact_count(w: Words) -> Rule:
    a = w.traits[0]
    return Rule(f"exactly two are {a}", lambda scene: len(those(a, scene)) == 2)


def more_than(w: Words) -> Rule:
    a, b, *_ = w.traits
    return Rule(f"more are {a} than {b}", lambda s: len(those(a, s)) > len(those(b, s)))


def three_conditions(w: Words) -> Rule:
    return together(*map(there_is, (*w.sorts[:2], w.shapes[2])))._replace(counts=range(3, 10))


def this_without_that(w: Words) -> Rule:
    none = Rule(f"there is no {w.sorts[2]}", lambda scene: not those(w.sorts[2], scene))
    return together(placed(w.shapes[0], w.ways[0], w.shapes[1]), none)


def line(_: Words) -> Rule:
    return Rule("all are on a line", in_line, range(3, 6), lined_up=5)


def line_with_twins(w: Words) -> Rule:
    return together(line(w), twins(w))._replace(counts=range(4, 6))


TEMPLATES = (
    one_by_another, twins, every_by_some, every_has_a_match, every_by_its_like, every_near_some,
    one_beyond_all, either_sort, either_placing, twins_or_placing, sort_or_count, two_pairs,
    pair_and_pair, two_placings, chain, bent_chain, near_its_opposite, near_its_like, larger_like,
    exact_count, more_than, three_conditions, this_without_that, line, line_with_twins,
)  # fmt: skip
