title: Subtraction Game
time_limit: 2s
memory_limit: 64MB

input:
  cases:
    count: 1..100
  format: |
    k s[k]
    n
  values:
    k: 1..10
    s:
      range: 1..100
      distinct: true
    n: 0..10^4

generate:
  - name: large
    count: 3

exhaustive:
  k: 1..3
  s: 1..5
  n: 0..20
