title: John
source: https://acm.hdu.edu.cn/showproblem.php?pid=1907
time_limit: 1s
memory_limit: 32MB
languages:
  java:
    time_limit: 2s

input:
  cases:
    count: 1..474
  format: |
    n
    a[n]
  values:
    n: 1..47
    a: 1..4747

generate:
  - name: large
    count: 3

exhaustive:
  n: 1..5
  a: 1..4
