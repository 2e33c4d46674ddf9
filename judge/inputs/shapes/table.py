"""Each role's shapes. The plan's large file k takes the kth of every role, so they are lined up to meet.

None leaves the names to be filled one by one, as arrays. A short row starts over.
"""

from judge.inputs.shapes import graphs as g
from judge.inputs.shapes import numbers as n
from judge.inputs.shapes import pairs as p
from judge.inputs.shapes import texts as t
from judge.inputs.shapes.slot import Shape

_POLYGONS = (p.a_random_polygon, p.a_small_polygon, p.a_round_polygon, p.a_flat_polygon)
# fmt: off
SHAPES: dict[str, tuple[Shape | None, ...]] = {
    "array": (
        n.random, n.small_values, n.maximum, n.increasing, n.decreasing,
        n.near_the_maximum, n.minimum, n.colliding_keys, n.few_values, n.zigzag,
        n.large_primes, n.up_then_down, n.colliding_sums, n.zeros, n.meeting_the_target,
        n.a_sum_of_two, n.opposite_ends, n.hard_numbers, n.shuffled_run, n.colliding_in_python,
    ),
    "parameter": (  # a single number beside lists or strings
        n.random, n.related, n.maximum, n.halfway, n.halfway,
        n.maximum, n.maximum, n.random, n.halfway, n.minimum,
        n.large_primes, n.halfway, n.many_divisors, n.zeros, n.halfway,
        n.a_sum_of_two, n.maximum, n.hard_numbers, n.the_root, n.near_the_maximum,
    ),
    "number": (  # in a case of nothing else
        n.random, n.hard_numbers, n.maximum, n.large_primes, n.hard_numbers,
        n.opposite_ends, n.products_of_two_primes, n.squares_of_primes, n.one_under_a_square, n.many_divisors,
        n.powers_of_two, n.fibonacci_numbers, n.pseudoprimes, n.far_ends,
    ),
    "mapping": (  # n values from 1 to n, such as a permutation
        None, None, None, None, None,
        n.one_cycle, None, n.one_chain, None, None,
        n.one_cycle, None, n.one_chain, None, n.one_cycle,
        None, None, None, None, None,
    ),
    "positions": (  # in a string
        n.random, n.random, n.opposite_ends, n.halfway, n.random,
        n.minimum, n.far_ends, n.starts_of_blocks, n.random, n.small_values,
    ),
    "list lengths": (
        n.random, n.any_magnitude, n.maximum, n.increasing, n.maximum,
        n.maximum, n.one_long, n.maximum, n.random, n.one_long,
    ),
    "kinds of query": (
        n.random, n.random, n.random, n.increasing, n.random,
        n.mostly_the_last_kind, n.increasing, n.random, n.mostly_the_first_kind, n.decreasing,
    ),
    "ranges": (
        p.random_ranges, p.random_ranges, p.whole_ranges, p.wide_ranges, p.nested_ranges,
        p.wide_ranges, p.wide_ranges, p.aligned_blocks, p.wide_ranges, p.short_ranges,
        p.touching_ranges, p.wide_ranges, p.ranges_apart, p.wide_ranges, p.random_ranges,
        p.short_ranges, p.whole_ranges, p.wide_ranges, p.random_ranges, p.nested_ranges,
    ),
    "points": (
        None, None, None, None, None,
        p.convex_position, None, p.on_the_border, None, p.in_the_corners,
        p.on_a_diagonal, p.on_a_lattice, p.on_a_vertical_line, p.on_a_falling_line, p.nearly_on_a_line,
        p.convex_position, None, None, None, None,
    ),
    "strictly_convex": _POLYGONS,
    "convex": (*_POLYGONS, p.points_along_the_sides),
    "graph": (
        g.random_graph, g.random_graph, g.a_path, g.a_path_in_order, g.a_star,
        g.a_path_in_reverse, g.a_thick_path, g.misleading_short_cuts, g.a_narrow_grid, g.a_dense_graph,
        g.a_hub_reached_many_ways, g.two_long_legs, g.a_caterpillar, g.a_broom, g.a_binary_tree,
        g.a_deep_tree, g.a_long_cycle, g.a_star_in_order, g.many_legs, None,
    ),
    "weights": (
        n.random, n.any_magnitude, n.maximum, n.increasing, n.random,
        n.near_the_maximum, n.minimum, n.random, n.random, n.random,
        n.random, n.maximum, n.few_values, n.maximum, n.edges,
    ),
    "vertex pairs": (
        None, None, p.far_pairs, p.far_pairs, p.pairs_at_the_root,
        p.far_pairs, p.far_pairs, None, p.far_pairs, None,
        None, p.deep_pairs, p.far_pairs, p.deep_pairs, None,
    ),
    "vertices": (
        n.random, n.random, p.deep_vertices, p.deep_vertices, p.the_root_itself,
        p.vertices_near_the_root, p.deep_vertices, n.random, n.random, n.random,
    ),
    "terminal": (n.random, n.random, *[n.opposite_ends] * 18),  # a source, and then a target
    "string": (
        n.random, t.two_letters, t.one_letter, t.last_letter_differs, t.last_letter_differs,
        t.one_letter, t.one_letter, t.thue_morse, t.colliding_hashes, t.alternating,
        t.cut_from_the_text, t.a_palindrome, t.fibonacci_word, t.one_letter_differs, t.first_letter_differs,
        t.deeply_nested, t.balanced_brackets, t.long_shared_prefix, n.maximum, t.cut_from_the_text,
    ),
    "string length": (
        n.maximum, n.maximum, n.maximum, n.second_half_as_long, n.first_half_as_long,
        n.second_half_as_long, n.first_half_as_long, n.second_half_as_long, n.maximum, n.second_half_as_long,
        n.second_half_as_long, n.maximum, n.second_half_as_long, n.second_half_as_long, n.second_half_as_long,
        n.maximum, n.maximum, n.maximum, n.maximum, n.first_half_as_long,
    ),
    "grid": (  # open cells are the least value, and walls the greatest
        n.random, n.scattered_walls, n.maximum, n.increasing, n.decreasing,
        n.winding_corridor, n.minimum, n.upright_corridor, n.scattered_walls, n.checkerboard,
        n.walled_in_corner, n.rising_to_and_fro, n.scattered_walls, n.zeros, n.near_the_maximum,
        n.minimum, n.few_values, n.high_then_low, n.scattered_walls, n.zigzag,
    ),
}
# Where sizes compete, as in `h*w <= 10^6` or `sum(k) <= 10^5`, who gets the most.
LEANS = (
    "even", "first", "even", "even", "first",
    "even", "even", "even", "uneven", "uneven",
    "even", "even", "first", "last", "uneven",
    "first", "last", "even", "last", "uneven",
)
# fmt: on
