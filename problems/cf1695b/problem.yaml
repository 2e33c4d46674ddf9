title: Circle Game
source: https://codeforces.com/contest/1695/problem/B
time_limit: 1s
memory_limit: 256MB
languages:
  java:
    time_limit: 2s

input:
  cases:
    count: 1..1000
  format: |
    n
    a[n]
  values:
    n: 1..50
    a: 1..10^9

generate:
  - name: large
    count: 3

exhaustive:
  n: 1..5
  a: 1..4
