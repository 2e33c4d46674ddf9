"""Ranges, points, and pairs of vertices: two columns each."""

import math
from itertools import accumulate, cycle, islice

from msgspec.structs import replace

from judge.inputs.shapes.slot import Slot

Pairs = tuple[list[int], list[int]]


def _ordered(firsts: list[int], seconds: list[int]) -> Pairs:
    return list(map(min, firsts, seconds)), list(map(max, firsts, seconds))


def random_ranges(slot: Slot) -> Pairs:
    return _ordered(slot.any(), slot.any())


def whole_ranges(slot: Slot) -> Pairs:
    return [slot.low] * slot.count, [slot.high] * slot.count


def wide_ranges(slot: Slot) -> Pairs:
    many, margin = slot.chance.many, (slot.high - slot.low) // 20
    return many(slot.low, slot.low + margin, slot.count), many(slot.high - margin, slot.high, slot.count)


def short_ranges(slot: Slot) -> Pairs:
    starts, reach = slot.any(), slot.chance.pick((1, 3, 1 + 3 * (slot.high - slot.low) // slot.count))
    return starts, [
        min(slot.high, a + b) for a, b in zip(starts, slot.chance.many(0, reach, slot.count), strict=True)
    ]


def nested_ranges(slot: Slot) -> Pairs:
    ends = sorted(slot.any(2 * slot.count))
    return ends[: slot.count], ends[slot.count :][::-1]


def touching_ranges(slot: Slot) -> Pairs:
    ends, order = sorted(slot.any(slot.count + 1)), slot.chance.shuffled(range(slot.count))
    return [ends[it] for it in order], [ends[it + 1] for it in order]


def ranges_apart(slot: Slot) -> Pairs:
    ends = sorted(slot.any(2 * slot.count))
    return ends[::2], ends[1::2]


def aligned_blocks(slot: Slot) -> Pairs:
    width = min(2048, 1 << max(0, (slot.high - slot.low).bit_length() - 2))
    starts = [
        slot.low + width * it
        for it in slot.chance.many(0, (slot.high - slot.low + 1) // width - 1, slot.count)
    ]
    return starts, [start + width - 1 for start in starts]


def _mixed(slot: Slot, points: list[tuple[int, int]]) -> Pairs:
    """Filled up with points from the middle of the square."""
    inner = (slot.high - slot.low) * 2 // 5
    more = (slot.chance.many(slot.low + inner, slot.high - inner, slot.count - len(points)) for _ in "xy")
    points = slot.chance.shuffled([*points[: slot.count], *zip(*more, strict=True)])
    return [x for x, _ in points], [y for _, y in points]


def _sides(corners: int, width: int) -> list[tuple[int, int]]:
    """A quarter of a polygon: the shortest sides of all directions, as many as the square has room for."""
    sides, extent = [(1, 0)], 1
    for length in range(2, 2000):
        for x in (x for x in range(1, length) if math.gcd(x, length) == 1):
            if 4 * len(sides) < corners and (extent := extent + length) <= width:
                sides.append((x, length - x))
        if 4 * len(sides) >= corners or extent > width:
            break
    return sides


def most_corners(width: int) -> int:
    """Of the polygons that these shapes make. In a wide square, no file holds so many."""
    return 4 * len(_sides(1 << 60, width)) if width < 10**7 else width // 50


def _corners(slot: Slot, corners: int) -> list[tuple[int, int]]:
    sides = _sides(corners, slot.high - slot.low)
    scale = (slot.high - slot.low) // sum(map(sum, sides))
    sides.sort(key=lambda side: (side[1] << 40) // side[0])
    sides += [(-y, x) for x, y in sides]
    xs, ys = (
        list(accumulate(scale * sign * side[axis] for sign in (1, -1) for side in sides)) for axis in (0, 1)
    )
    left, bottom = min(xs) - slot.low, min(ys) - slot.low
    return [(x - left, y - bottom) for x, y in zip(xs, ys, strict=True)]


def convex_position(slot: Slot) -> Pairs:
    return _mixed(slot, _corners(slot, slot.count))


def _polygon(slot: Slot, spare: int, is_arc: bool = False) -> Pairs:
    """Some of the corners of a finer one, from any of them on."""
    corners = _corners(slot, slot.count + spare)
    start, count = slot.chance.between(0, len(corners) - 1), min(slot.count, len(corners))
    places = range(count) if is_arc else sorted(slot.chance.distinct(0, len(corners) - 1, count))
    kept = [corners[(start + place) % len(corners)] for place in places]
    return [x for x, _ in kept], [y for _, y in kept]


def a_round_polygon(slot: Slot) -> Pairs:
    return _polygon(slot, 0)


def a_random_polygon(slot: Slot) -> Pairs:
    return _polygon(slot, slot.chance.magnitude(slot.count + 100))


def a_flat_polygon(slot: Slot) -> Pairs:
    return _polygon(slot, 3 * slot.count, is_arc=True)


def a_small_polygon(slot: Slot) -> Pairs:
    width = sum(map(sum, _sides(2 * slot.count, slot.high - slot.low)))
    low = slot.chance.pick((min(slot.zero, slot.high - width), slot.high - width))
    return _polygon(replace(slot, low=low, high=low + width), slot.count)


def points_along_the_sides(slot: Slot) -> Pairs:
    """Of a square. With too few to show it, or too many to fit, it is another polygon."""
    width, low, high = slot.high - slot.low, slot.low, slot.high
    if not 4 < slot.count <= 4 * width:
        return a_random_polygon(slot)
    between = (it + 1 + it // (width - 1) for it in slot.chance.distinct(0, 4 * width - 5, slot.count - 4))
    steps = [divmod(it, width) for it in sorted([*range(0, 4 * width, width), *between])]
    return (
        [(low + step, high, high - step, low)[side] for side, step in steps],
        [(low, low + step, high, high - step)[side] for side, step in steps],
    )


def on_the_border(slot: Slot) -> Pairs:
    ends = slot.low, slot.high
    sides = zip(slot.any(), cycle(ends), slot.chance.many(0, 1, slot.count), strict=False)
    return _mixed(
        slot, [*((x, y) for x in ends for y in ends), *((a, b) if up else (b, a) for a, b, up in sides)]
    )


def on_a_diagonal(slot: Slot) -> Pairs:
    return (values := slot.any()), list(values)


def on_a_falling_line(slot: Slot) -> Pairs:
    return (values := slot.any()), [slot.low + slot.high - value for value in values]


def on_a_vertical_line(slot: Slot) -> Pairs:
    return slot.any(1) * slot.count, slot.any()


def nearly_on_a_line(slot: Slot) -> Pairs:
    values, nudges = slot.any(), slot.chance.many(0, 1, slot.count)
    return values, [min(slot.high, value + nudge) for value, nudge in zip(values, nudges, strict=True)]


def on_a_lattice(slot: Slot) -> Pairs:
    side = math.isqrt(slot.count - 1) + 1
    marks = range(slot.low, slot.high + 1, max(1, (slot.high - slot.low) // side))[:side]
    return _mixed(slot, list(islice(cycle((x, y) for x in marks for y in marks), slot.count)))


def in_the_corners(slot: Slot) -> Pairs:
    return slot.within((slot.low, slot.high)), slot.within((slot.low, slot.high))


def _stretch(slot: Slot, is_deep: bool) -> list[int]:
    margin = 1 + len(slot.pool) // 20
    return slot.chance.picks(slot.pool[-margin:] if is_deep else slot.pool[:margin], slot.count)


def deep_vertices(slot: Slot) -> list[int]:
    return _stretch(slot, True)


def vertices_near_the_root(slot: Slot) -> list[int]:
    return _stretch(slot, False)


def the_root_itself(slot: Slot) -> list[int]:
    return [slot.pool[0]] * slot.count


def far_pairs(slot: Slot) -> Pairs:
    near, deep, half = _stretch(slot, False), _stretch(slot, True), slot.count // 2
    return near[:half] + deep[half:], deep[:half] + near[half:]


def deep_pairs(slot: Slot) -> Pairs:
    return _stretch(slot, True), _stretch(slot, True)


def pairs_at_the_root(slot: Slot) -> Pairs:
    return the_root_itself(slot), slot.any()
