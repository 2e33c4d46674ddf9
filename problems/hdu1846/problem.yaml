title: Brave Game
source: https://acm.hdu.edu.cn/showproblem.php?pid=1846
time_limit: 1s
memory_limit: 32MB
