title: Circle Game
source: https://codeforces.com/contest/1695/problem/B
time_limit: 1s
memory_limit: 256MB
languages:
  java:
    time_limit: 2s
