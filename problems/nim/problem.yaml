title: Nim
source: https://acm.hdu.edu.cn/showproblem.php?pid=2176
time_limit: 1s
memory_limit: 64MB
languages:
  java:
    time_limit: 5s
  python:
    time_limit: 6s

input:
  cases:
    until: "0"
    count: 1..200000
  format: |
    m
    a[m]
  values:
    m: 1..200000
    a: 1..10^9
  require:
    - total(m) <= 200000

generate:
  - name: large
    count: 3
  - name: balanced
    program: balanced.py
    args: [20]
  - name: balanced-large
    program: balanced.py
    args: [200000]

exhaustive:
  m: 1..4
  a: 1..7
