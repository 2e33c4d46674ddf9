title: Wythoff's Game
source: https://acm.hdu.edu.cn/showproblem.php?pid=1527
time_limit: 1s
memory_limit: 32MB
languages:
  java:
    time_limit: 2s

input:
  cases:
    until: eof
    count: 1..10^4
  format: |
    a b
  values:
    a: 0..10^9
    b: 0..10^9

generate:
  - name: large
    count: 3
  - name: cold
    count: 2
    program: cold_pairs.py
    args: [1000000000]

exhaustive:
  a: 0..50
  b: 0..50
