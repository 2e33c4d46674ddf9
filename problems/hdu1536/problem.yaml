title: S-Nim
source: https://acm.hdu.edu.cn/showproblem.php?pid=1536
time_limit: 2s
memory_limit: 64MB
languages:
  python:
    time_limit: 5s

input:
  cases:
    until: "0"
    count: 1..10
  format: |
    k s[k]
    m
    (l h[l])[m]
  values:
    k: 1..100
    s: 1..10^4
    m: 1..100
    l: 1..100
    h: 0..10^4

exhaustive:
  k: 1..2
  s:
    range: 1..4
    distinct: true
    sorted: true
  m: 1..1
  l: 1..2
  h: 0..6

generate:
  - name: large
    count: 2
