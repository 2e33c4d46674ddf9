title: Brave Game
source: https://acm.hdu.edu.cn/showproblem.php?pid=1846
time_limit: 1s
memory_limit: 32MB

input:
  cases:
    count: 1..100
  format: |
    n m
  values:
    n: 1..1000
    m: 1..1000

exhaustive:
  n: 1..60
  m: 1..20
