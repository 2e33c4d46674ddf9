title: "Nim: one winning move"
time_limit: 1s
memory_limit: 64MB

checker:
  file: check.py
  protocol: testlib

input:
  cases:
    count: 1..1000
  format: |
    n
    a[n]
  values:
    n: 1..1000
    a: 1..10^9
  require:
    - total(n) <= 10000

exhaustive:
  n: 1..3
  a: 1..7

generate:
  - name: small
    count: 1
  - name: ties
    count: 1
  - name: random
    count: 1
  - name: large
    count: 2
