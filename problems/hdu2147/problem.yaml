title: kiki's game
source: https://acm.hdu.edu.cn/showproblem.php?pid=2147
time_limit: 1s
memory_limit: 10000KB
