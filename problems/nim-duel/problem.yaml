title: Nim duel
time_limit: 0.5s
memory_limit: 64MB
languages:
  java:
    time_limit: 2s

interactor:
  file: play.py
  protocol: kattis

input:
  cases:
    count: 1..20
  format: |
    n
    a[n]
  values:
    n: 1..10
    a: 1..100
  require:
    - xor(a) != 0
    - total(n) <= 40

generate:
  - name: small
    count: 1
  - name: ties
    count: 0
  - name: random
    count: 1
  - name: large
    count: 1
