# Classic problems. solutions.cpp solves each, and has the wrong or slow variants that `bug(...)` names.
range_sums:
  format: "n q\na[n]\n(l r)[q]"
  values: {n: 1..2*10^5, q: 1..2*10^5, a: 1..10^9, "l, r": 1..n}
  require: [l <= r]
range_updates:
  format: "n q\na[n]\n(1 l r x | 2 i)[q]"
  values: {n: 1..2*10^5, q: 1..2*10^5, a: 1..10^9, "l, r, i": 1..n, x: 1..10^9}
  require: [l <= r]
best_subarray:
  format: "n\na[n]"
  values: {n: 1..2*10^5, a: -10^9..10^9}
distinct_values:
  format: "n\na[n]"
  values: {n: 1..2*10^5, a: 1..10^9}
pairs_with_sum:
  format: "n x\na[n]"
  values: {n: 1..2*10^5, x: 1..10^9, a: 1..10^9}
longest_increasing:
  format: "n\na[n]"
  values: {n: 1..2*10^5, a: 1..10^9}
window_minimum:
  format: "n k\na[n]"
  values: {n: 1..3*10^5, k: 1..n, a: 1..10^9}
shortest_path:
  format: "n m\n(u v w)[m]"
  values: {n: 2..10^5, m: 1..2*10^5, "u, v": 1..n, w: 1..10^9}
  require: [u != v, "reaches(n, u, v, 1, n)"]
components:
  format: "n m\n(u v)[m]"
  values: {n: 1..2*10^5, m: 0..2*10^5, "u, v": 1..n}
longest_in_dag:
  format: "n m\n(u v)[m]"
  values: {n: 2..10^5, m: 1..2*10^5, "u, v": 1..n}
  require: ["acyclic(n, u, v)", "distinct(u, v)"]
tree_distances:
  format: "n q\n(u v)[n-1]\n(a b)[q]"
  values: {n: 1..2*10^5, q: 1..2*10^5, "u, v, a, b": 1..n}
  require: ["tree(n, u, v)"]
subtree_colours:
  format: "n\nc[n]\np[n-1]"
  values: {n: 1..10^5, c: 1..10^9, p: 1..index}
matching:
  format: "s\nt"
  values: {"s, t": {chars: a-z, length: 1..10^6}}
longest_palindrome:
  format: s
  values: {s: {chars: a-z, length: 1..10^6}}
hull:
  format: "n\n(x y)[n]"
  values: {n: 3..2*10^5, "x, y": -10^9..10^9}
  require: ["distinct(x, y)"]
maze:
  format: "h w\n(row)[h]"
  values: {"h, w": 1..1000, row: {chars: ".#AB", length: w}}
  require: ['count(row, "A") == 1', 'count(row, "B") == 1']
three_divisors:
  format: n
  values: {n: 1..10^18}
primality:
  cases: {count: 1..100}
  format: n
  values: {n: 1..10^12}
knapsack:
  format: "n c\n(w v)[n]"
  values: {n: 1..100, c: 1..10^5, w: 1..c, v: 1..10^9}
meetings:
  cases: {count: 1..10^5}
  format: "n\n(a b)[n]"
  values: {n: 1..2*10^5, "a, b": 1..10^9}
  require: [a < b, total(n) <= 2*10^5]
coins:
  format: "n x\nc[n]"
  values: {n: 1..100, x: 1..10^6, c: {range: 1..10^6, distinct: true}}
subarrays_with_sum:
  format: "n x\na[n]"
  values: {n: 1..2*10^5, "x, a": -10^9..10^9}
roads:
  format: "n m s\n(u v w)[m]"
  values: {n: 2..2*10^5, m: 1..2*10^5, "s, u, v": 1..n, w: 1..10^5}
  require: ["connected(n, u, v)", "simple(u, v)"]
ancestors:
  format: "n q\np[n-1]\n(x k)[q]"
  values: {"n, q": 1..2*10^5, p: 1..index, "x, k": 1..n}
rectangles:
  format: "h w q\n(a[w])[h]\n(y1 x1 y2 x2)[q]"
  values: {"h, w": 1..10^5, q: 1..10^5, a: 0..10^9, y1: 1..h, x1: 1..w, y2: y1..h, x2: x1..w}
  require: [h*w <= 5*10^5]
equal_substrings:
  format: "s\nq\n(a b k)[q]"
  values: {s: {chars: a-z, length: 1..5*10^5}, q: 1..2*10^5, "a, b, k": 1..len(s)}
  require: [a + k <= len(s) + 1, b + k <= len(s) + 1]
distinct_words:
  format: "n\n(s)[n]"
  values: {n: 1..10^5, s: {chars: a-z, length: 1..10^6}}
  require: [sum(len(s)) <= 10^6]
closest_pair:
  format: "n\n(x y)[n]"
  values: {n: 2..2*10^5, "x, y": -10^9..10^9}
brackets:
  cases: {count: 1..10^4}
  format: "n\ns"
  values: {n: 1..5*10^5, s: {chars: "()[]", length: n}}
  require: [total(n) <= 5*10^5]
multiples:
  cases: {count: 1..10^5}
  format: a b
  values: {"a, b": 1..10^9}
prerequisites:
  format: "n\n(k a[k])[n]"
  values: {n: 1..10^5, k: 0..n, a: {range: 1..n, distinct: true}}
  require: [sum(k) <= 2*10^5]
teleporters:
  format: "n\nt[n]"
  values: {n: 1..2*10^5, t: 1..n}
inversions:
  format: "n\na[n]"
  values: {n: 1..2*10^5, a: 1..10^9}
histogram:
  format: "n\nh[n]"
  values: {n: 1..2*10^5, h: 1..10^9}
machines:
  format: "n t\nk[n]"
  values: {n: 1..2*10^5, "t, k": 1..10^9}
divisible_subarrays:
  format: "n\na[n]"
  values: {n: 1..2*10^5, a: -10^9..10^9}
tickets:
  format: "n m\nh[n]\nt[m]"
  values: {"n, m": 1..2*10^5, "h, t": 1..10^9}
customers:
  format: "n\n(a b)[n]"
  values: {n: 1..2*10^5, "a, b": 1..10^9}
  require: [a <= b]
diameter:
  format: "n\n(u v w)[n-1]"
  values: {n: 1..2*10^5, "u, v": 1..n, w: 1..10^9}
  require: ["tree(n, u, v)"]
spanning_tree:
  format: "n m\n(u v w)[m]"
  values: {n: 1..10^5, m: 1..2*10^5, "u, v": 1..n, w: 1..10^9}
all_pairs:
  format: "n m q\n(u v w)[m]\n(a b)[q]"
  values: {n: 1..300, m: 1..n^2, q: 1..10^5, "u, v, a, b": 1..n, w: 1..10^9}
grid_paths:
  format: "n\n(row)[n]"
  values: {n: 1..1000, row: {chars: ".*", length: n}}
borders:
  format: s
  values: {s: {chars: a-z, length: 1..10^6}}
edit_distance:
  format: "s\nt"
  values: {"s, t": {chars: A-Z, length: 1..3000}}
divisor_counts:
  format: "n\n(x)[n]"
  values: {n: 1..10^5, x: 1..10^6}
powers:
  cases: {count: 1..10^5}
  format: a b m
  values: {"a, b": 0..10^18, m: 1..10^18}
polygon_area:
  format: "n\n(x y)[n]"
  values: {n: 3..10^5, "x, y": -10^9..10^9}
  require: ["convex(x, y)"]
