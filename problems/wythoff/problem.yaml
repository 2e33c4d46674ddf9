title: Wythoff's Game
source: https://acm.hdu.edu.cn/showproblem.php?pid=1527
time_limit: 1s
memory_limit: 32MB
languages:
  java:
    time_limit: 2s
