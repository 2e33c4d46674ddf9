title: Nim
source: https://acm.hdu.edu.cn/showproblem.php?pid=2176
time_limit: 1s
memory_limit: 64MB
languages:
  java:
    time_limit: 5s
  python:
    time_limit: 4s
