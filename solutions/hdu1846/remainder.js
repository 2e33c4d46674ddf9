const [cases, ...values] = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).map(Number);
for (let i = 0; i < cases; i++) {
  const [n, m] = values.slice(2 * i, 2 * i + 2);
  console.log(n % (m + 1) ? "first" : "second");
}
