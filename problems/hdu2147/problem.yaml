title: kiki's game
source: https://acm.hdu.edu.cn/showproblem.php?pid=2147
time_limit: 1s
memory_limit: 10000KB

input:
  cases:
    until: "0 0"
    count: 1..10^4
  format: |
    n m
  values:
    n: 1..2000
    m: 1..2000

generate:
  - name: large
    count: 3

exhaustive:
  n: 1..40
  m: 1..40
