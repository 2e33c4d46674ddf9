// Usage: solutions PROBLEM [BUG]. One program holds them all, so that the benchmark needs one build.
#include <bits/stdc++.h>
using namespace std;
using ll = long long;
using ull = unsigned long long;
using Graph = vector<vector<pair<int, ll>>>;

string chosen;
map<string, void (*)()> problems;
#define bug(name) ([] { static const bool is = chosen == name; return is; }())
#define PROBLEM(name) void name(); auto name##_entry = problems[#name] = name; void name()
#define REP(i, n) for (int i = 0; i < (int)(n); i++)

ll in() { ll x; cin >> x; return x; }
vector<ll> in(int n) { vector<ll> a(n); for (auto &x : a) x = in(); return a; }
void out(ll x) { cout << x << '\n'; }
ll as_int(bool narrow, ll x) { return narrow ? (int)x : x; }

PROBLEM(range_sums) {
    int n = in(), q = in();
    auto a = in(n);
    vector<ll> p(n + 1);
    REP(i, n) p[i + 1] = as_int(bug("int prefix sums"), p[i] + a[i]);
    REP(_, q) {
        int l = in(), r = in();
        if (bug("a loop for each query")) out(accumulate(a.begin() + l - 1, a.begin() + r, 0LL));
        else if (bug("wrong for one element") && l == r) out(0);
        else out(p[r] - p[l - 1]);
    }
}

PROBLEM(range_updates) {
    int n = in(), q = in();
    auto a = in(n);
    vector<ll> tree(n + 2);
    vector<array<ll, 3>> log;
    auto add = [&](int i, ll x) { for (; i <= n - bug("the last index is left out"); i += i & -i) tree[i] += x; };
    REP(_, q) {
        if (in() == 1) {
            ll l = in(), r = in(), x = in();
            if (bug("a loop for each update")) for (int i = l - 1; i < r; i++) a[i] += x;
            else if (bug("replays the updates")) log.push_back({l, r, x});
            else add(l, x), add(r + 1, -x);
        } else {
            int k = in();
            ll sum = a[k - 1];
            for (int i = k; i; i -= i & -i) sum += tree[i];
            for (auto [l, r, x] : log) if (l <= k && k <= r) sum += x;
            out(as_int(bug("int values"), sum));
        }
    }
}

PROBLEM(best_subarray) {
    ll best = bug("starts from 0") ? 0 : bug("starts from -999999999") ? -999999999 : LLONG_MIN, sum = 0;
    for (ll x : in(in())) best = max(best, sum = as_int(bug("int sum"), max(sum, 0LL) + x));
    out(best);
}

void quicksort(ll *a, int n) {
    if (n < 2) return;
    swap(a[bug("quicksort on the first") ? 0 : bug("quicksort on the middle") ? n / 2 : rand() % n], a[n - 1]);
    int less = 0;
    REP(i, n - 1) if (a[i] < a[n - 1] || (a[i] == a[n - 1] && !bug("quicksort with no care for ties") && i % 2)) swap(a[i], a[less++]);
    swap(a[less], a[n - 1]);
    quicksort(a, less), quicksort(a + less + 1, n - less - 1);
}

PROBLEM(distinct_values) {
    auto a = in(in());
    if (bug("unordered_set")) { unordered_set<ll> seen; for (ll x : a) seen.insert(x); return out(seen.size()); }
    quicksort(a.data(), a.size());
    out(unique(a.begin(), a.end()) - a.begin());
}

PROBLEM(pairs_with_sum) {
    ll n = in(), x = in(), pairs = 0;
    auto a = in(n);
    map<ll, ll> seen;
    unordered_map<ll, ll> hashed;
    if (bug("every pair")) REP(i, n) REP(j, i) pairs += a[i] + a[j] == x;
    else if (bug("unordered_map")) for (ll v : a) pairs += hashed.count(x - v) ? hashed[x - v] : 0, hashed[v]++;
    else if (bug("pairs an element with itself")) for (ll v : a) seen[v]++, pairs += seen[x - v];
    else if (bug("always none")) pairs = 0;
    else for (ll v : a) pairs += seen[x - v], seen[v] = bug("a set for a multiset") ? 1 : seen[v] + 1;
    out(as_int(bug("int count"), pairs));
}

PROBLEM(longest_increasing) {
    vector<ll> tails;
    for (ll x : in(in())) {
        auto at = bug("not strict") ? upper_bound(tails.begin(), tails.end(), x)
                : bug("linear search") ? find_if(tails.begin(), tails.end(), [&](ll t) { return t >= x; })
                : lower_bound(tails.begin(), tails.end(), x);
        if (at == tails.end()) tails.push_back(x);
        else if (!bug("greedy")) *at = x;
    }
    out(tails.size());
}

PROBLEM(window_minimum) {
    int n = in(), k = in(), best = -1;
    auto a = in(n);
    deque<int> kept;
    REP(i, n) {
        while (kept.size() && a[kept.back()] >= a[i]) kept.pop_back();
        kept.push_back(i);
        if (kept[0] <= i - k - bug("one too wide")) kept.pop_front();
        if (i < k - 1) continue;
        if (!bug("rescans when the least leaves")) best = kept[0];
        else if (best <= i - k) best = min_element(&a[i - k + 1], &a[i] + 1) - &a[0];
        else if (a[i] <= a[best]) best = i;
        out(bug("scans each window") ? *min_element(&a[i - k + 1], &a[i] + 1) : a[best]);
    }
}

PROBLEM(shortest_path) {
    int n = in(), m = in();
    Graph g(n + 1);
    vector<array<ll, 3>> edges(m);
    for (auto &[u, v, w] : edges) {
        u = in(), v = in(), w = in(), g[u].push_back({v, w});
        if (bug("takes edges as two-way")) g[v].push_back({u, w});
    }
    vector<ll> d(n + 1, bug("infinity is 10^12") ? 1e12 : bug("infinity is 2^31") ? INT_MAX : 4e18);
    vector<char> marked(n + 1);
    auto relax = [&](int u, int v, ll w) { return d[u] + w < d[v] && (d[v] = d[u] + w, true); };
    d[1] = 0;
    if (bug("Bellman-Ford")) {
        for (bool changed = true; exchange(changed, false);) for (auto [u, v, w] : edges) changed |= relax(u, v, w);
    } else if (bug("SPFA") || bug("SPFA with small labels first")) {
        for (deque<int> queue{1}; queue.size();) {
            int u = queue[0];
            queue.pop_front(), marked[u] = false;
            for (auto [v, w] : g[u]) if (relax(u, v, w) && !exchange(marked[v], true)) {
                if (!bug("SPFA") && queue.size() && d[v] < d[queue[0]]) queue.push_front(v);
                else queue.push_back(v);
            }
        }
    } else {
        priority_queue<pair<ll, int>> heap;
        for (heap.push({0, 1}); heap.size();) {
            auto [key, u] = heap.top();
            heap.pop();
            if (-key > d[u] && !bug("Dijkstra keeps stale entries")) continue;
            for (auto [v, w] : g[u])
                if (!(bug("Dijkstra closes on push") && exchange(marked[v], true)) && relax(u, v, w)) heap.push({-d[v], v});
        }
    }
    out(d[n]);
}

PROBLEM(components) {
    int n = in(), m = in(), parts = n;
    vector<int> leader(n + 1);
    iota(leader.begin(), leader.end(), 0);
    auto find = [&](int v) {
        for (; leader[v] != v; v = leader[v]) if (!bug("no compression, first under second") && !bug("no compression, second under first")) leader[v] = leader[leader[v]];
        return v;
    };
    REP(_, m) {
        int u = in(), v = in(), a = find(u), b = find(v);
        parts -= a != b || (bug("a loop joins two") && u == v);
        if (bug("no compression, second under first")) swap(a, b);
        leader[bug("links the vertex, not its leader") ? u : a] = b;
    }
    out(bug("assumes a forest") ? max(1, n - m) : parts);
}

PROBLEM(longest_in_dag) {
    int n = in(), m = in(), best = 0;
    vector<vector<int>> g(n + 1);
    REP(_, m) { int u = in(); g[u].push_back(in()); }
    vector<int> known(n + 1, -1);
    function<int(int)> longest = [&](int u) {
        if (known[u] >= 0 && !bug("no memo")) return known[u];
        int most = 0;
        for (int v : g[u]) most = max(most, 1 + (bug("takes labels for the order") ? max(0, known[v]) : longest(v)));
        return known[u] = most;
    };
    for (int u = bug("starts only at 1") ? 1 : n; u; u--) best = max(best, longest(u));
    out(best);
}

PROBLEM(tree_distances) {
    int n = in(), q = in(), levels = bug("too few levels") ? 17 : 18;
    vector<vector<int>> g(n + 1), up(levels, vector<int>(n + 1));
    REP(_, n - 1) {
        int u = in(), v = in();
        g[u].push_back(v);
        if (!bug("takes the first end for the parent")) g[v].push_back(u);
    }
    vector<int> depth(n + 1), order{1};
    REP(i, order.size()) for (int u = order[i]; int v : g[u]) if (v != up[0][u]) up[0][v] = u, depth[v] = depth[u] + 1, order.push_back(v);
    REP(k, levels - 1) REP(v, n + 1) up[k + 1][v] = up[k][up[k][v]];
    REP(_, q) {
        int a = in(), b = in(), total = depth[a] + depth[b];
        if (depth[a] < depth[b]) swap(a, b);
        if (bug("climbs a step at a time")) while (depth[a] > depth[b]) a = up[0][a];
        REP(k, levels) if ((depth[a] - depth[b]) >> k & 1) a = up[k][a];
        if (bug("climbs both a step at a time")) while (a != b) a = up[0][a], b = up[0][b];
        for (int k = levels; k--;) if (up[k][a] != up[k][b]) a = up[k][a], b = up[k][b];
        out(total - 2 * depth[a == b && !bug("forgets that one may be the ancestor") ? a : up[0][a]]);
    }
}

PROBLEM(subtree_colours) {
    int n = in();
    vector<set<ll>> colours(n + 1);
    REP(i, n) colours[i + 1] = {in()};
    auto p = in(n - 1);
    vector<ll> sizes(n + 1, 1);
    for (int v = n; v; v--) {
        out(bug("counts vertices") ? sizes[v] : colours[v].size());
        if (v == 1) break;
        auto &into = colours[p[v - 2]], &own = colours[v];
        sizes[p[v - 2]] += sizes[v];
        if (bug("merges the parent into the child") || (into.size() < own.size() && !bug("merges the child into the parent"))) swap(into, own);
        into.merge(own), own.clear();
    }
}

PROBLEM(matching) {
    string s, t;
    cin >> s >> t;
    int n = s.size(), m = t.size(), found = 0;
    if (bug("naive")) {
        REP(i, n - m + 1) { int j = 0; while (j < m && s[i + j] == t[j]) j++; found += j == m; }
    } else if (bug("string::find")) {
        for (size_t at = -1; (at = s.find(t, at + 1)) != s.npos;) found++;
    } else if (bug("hash modulo 2^64") || bug("hash modulo 10007")) {
        ull wanted = 0, hash = 0, power = 1;
        auto reduced = [](ull x) { return bug("hash modulo 10007") ? (x + 10007 * 1000) % 10007 : x; };
        for (char c : t) wanted = reduced(wanted * 131 + c), power = reduced(power * 131);
        REP(i, n) hash = reduced(hash * 131 + s[i] - (i >= m ? power * s[i - m] : 0)), found += i >= m - 1 && hash == wanted;
    } else {
        string both = t + '#' + s;
        vector<int> border(both.size());
        for (int i = 1, k = 0; i < (int)both.size(); i++) {
            while (k && both[i] != both[k]) k = bug("falls back to the start") ? 0 : border[k - 1];
            border[i] = k += both[i] == both[k];
            if (k == m) found++, k *= !bug("skips overlaps");
        }
    }
    out(found);
}

PROBLEM(longest_palindrome) {
    string s, t = "|";
    cin >> s;
    for (char c : s) t += c, t += '|';
    int n = t.size(), best = 0;
    vector<int> radius(n);
    for (int i = 0, centre = 0; i < n; i++) {
        int &r = radius[i];
        if (i < centre + radius[centre] && !bug("expands from each centre")) r = min(radius[2 * centre - i], centre + radius[centre] - i);
        while (r < i && i + r + 1 < n && t[i - r - 1] == t[i + r + 1]) r++;
        if (i + r > centre + radius[centre]) centre = i;
        if (i % 2 || !bug("odd lengths only")) best = max(best, r);
    }
    out(best);
}

PROBLEM(hull) {
    using Point = pair<ll, ll>;
    vector<Point> points(in());
    for (auto &[x, y] : points) x = in(), y = in();
    auto cross = [](Point o, Point a, Point b) {
        return as_int(bug("int cross product"), (a.first - o.first) * (b.second - o.second) - (a.second - o.second) * (b.first - o.first));
    };
    if (bug("sorts by x alone")) stable_sort(points.begin(), points.end(), [](Point a, Point b) { return a.first < b.first; });
    else sort(points.begin(), points.end());
    int corners = 0;
    REP(side, 2) {
        vector<Point> chain;
        if (bug("gift wrapping")) {
            for (int at = 0, n = points.size(); chain.push_back(points[at]), at < n - 1;) {
                int next = at + 1;
                for (int i = at + 2; i < n; i++) if (cross(points[at], points[next], points[i]) <= 0) next = i;
                at = next;
            }
        } else for (Point p : points) {
            while (chain.size() > 1 && cross(chain.end()[-2], chain.back(), p) < !bug("keeps collinear points")) chain.pop_back();
            chain.push_back(p);
        }
        corners += chain.size() - 1, reverse(points.begin(), points.end());
    }
    out(corners);
}

PROBLEM(maze) {
    int h = in(), w = in();
    string cells, row;
    REP(_, h) cin >> row, cells += row;
    vector<int> d(h * w, bug("infinity is 10^5") ? 1e5 : 1e9);
    int start = cells.find('A'), goal = cells.find('B'), far = d[0];
    deque<pair<int, int>> queue{{start, 0}};
    for (d[start] = 0; queue.size() && queue.size() < 3e7;) {
        auto [at, steps] = bug("depth first") ? queue.back() : queue[0];
        bug("depth first") ? queue.pop_back() : queue.pop_front();
        d[at] = min(d[at], steps);
        for (auto [dy, dx] : {pair{0, 1}, {1, 0}, {0, -1}, {-1, 0}}) {
            int y = at / w + dy, x = at % w + dx, next = y * w + x;
            if (y < 0 || y >= h || x < 0 || x >= w || cells[next] == '#' || d[next] <= steps + 1) continue;
            if (bug("never goes away from the goal") && abs(y - goal / w) > abs(at / w - goal / w)) continue;
            if (!bug("marks on pop")) d[next] = steps + 1;
            queue.push_back({next, steps + 1});
        }
    }
    out(d[goal] == far ? -1 : d[goal]);
}

bool is_prime(ll n) {
    if (bug("Fermat's test") && n > 2) {
        __int128 power = 1, base = 2;
        for (ll e = n - 1; e; e /= 2, base = base * base % n) if (e % 2) power = power * base % n;
        return power == 1;
    }
    for (ll d = 2; bug("divides up to n/2") ? d <= n / 2 : bug("stops short of the root") ? d * d < n : d * d <= n; d++)
        if (n % d == 0) return false;
    return n > 1 || bug("1 is prime");
}

PROBLEM(primality) { for (int t = in(); t--;) out(is_prime(in())); }

PROBLEM(three_divisors) {  // prints the root, rounded down, and whether n is the square of a prime
    ll n = in(), root = bug("sqrt of a double") ? sqrt((double)n) : sqrtl(n);
    out(root), out(root * root == n && (bug("any square") || is_prime(root)) && !(bug("a sieve to 10^6") && root > 1e6));
}

PROBLEM(knapsack) {
    int n = in(), c = in();
    vector<pair<ll, ll>> items(n);
    for (auto &[w, v] : items) w = in(), v = in();
    vector<ll> best(c + 1);
    if (bug("greedy by ratio")) {
        sort(items.begin(), items.end(), [](auto a, auto b) { return a.second * b.first > b.second * a.first; });
        for (ll room = c; auto [w, v] : items) if (w <= room) room -= w, best[c] += v;
    } else for (auto [w, v] : items) REP(i, c - w + 1 - bug("never fills it exactly")) {
        int room = bug("reuses items") ? w + i : c - i;
        best[room] = max(best[room], as_int(bug("int total"), best[room - w] + v));
    }
    out(best[c]);
}

PROBLEM(meetings) {
    static pair<ll, ll> spans[200000];
    for (int t = in(), free_from = 0; t--;) {
        int n = in(), taken = 0;
        if (bug("clears the whole array for each case")) fill(spans, spans + 200000, pair{0LL, 0LL});
        REP(i, n) spans[i].second = in(), spans[i].first = in();
        sort(spans, spans + n, [](auto a, auto b) { return bug("sorts by start") ? a.second < b.second : a < b; });
        if (!bug("keeps state between cases")) free_from = 0;
        REP(i, n) if (spans[i].second >= free_from + bug("touching ones clash")) taken++, free_from = spans[i].first;
        out(taken);
    }
}

PROBLEM(coins) {
    int n = in(), x = in(), used = 0;
    auto c = in(n);
    sort(c.rbegin(), c.rend());
    if (bug("greedy")) { for (ll coin : c) used += x / coin, x %= coin; return out(x ? -1 : used); }
    int none = bug("infinity is 10^5") ? 1e5 : 1e9;
    vector<int> best(x + 1, none);
    best[0] = 0;
    for (ll coin : c) REP(i, x - coin + 1) {
        int sum = bug("each coin once") ? x - i : coin + i;
        best[sum] = min(best[sum], best[sum - coin] + 1);
    }
    out(best[x] == none && !bug("forgets the impossible") ? -1 : best[x]);
}

PROBLEM(subarrays_with_sum) {
    ll n = in(), x = in(), sum = 0, found = 0;
    map<ll, ll> seen{{0, !bug("forgets the empty prefix")}};
    unordered_map<ll, ll> hashed{{0, 1}};
    for (ll v : in(n)) {
        sum = as_int(bug("int prefix sums"), sum + v);
        if (bug("unordered_map")) found += hashed.count(sum - x) ? hashed[sum - x] : 0, hashed[sum]++;
        else if (bug("counts before it looks")) seen[sum]++, found += seen[sum - x];
        else found += seen[sum - x], seen[sum]++;
    }
    out(as_int(bug("int count"), found));
}

PROBLEM(roads) {
    int n = in(), m = in(), s = in();
    Graph g(n + 1);
    REP(_, m) { int u = in(), v = in(), w = in(); g[u].push_back({v, w}), g[v].push_back({u, w}); }
    vector<ll> d(n + 1, bug("infinity is 10^9") ? 1e9 : 1e18);
    vector<char> marked(n + 1);
    d[s] = 0;
    if (bug("SPFA")) for (deque<int> queue{s}; queue.size(); queue.pop_front()) {
        int u = queue[0];
        marked[u] = false;
        for (auto [v, w] : g[u]) if (d[u] + w < d[v]) if (d[v] = d[u] + w; !exchange(marked[v], true)) queue.push_back(v);
    } else {
        priority_queue<pair<ll, int>> heap;
        for (heap.push({0, s}); heap.size();) {
            auto [key, u] = heap.top();
            heap.pop();
            if (abs(key) > d[u] && !bug("keeps stale entries")) continue;
            for (auto [v, w] : g[u]) if (d[u] + w < d[v]) d[v] = d[u] + w, heap.push({bug("a max-heap") ? d[v] : -d[v], v});
        }
    }
    REP(v, n) out(d[v + 1]);
}

PROBLEM(ancestors) {
    int n = in(), q = in(), levels = bug("too few levels") ? 17 : 18;
    vector<vector<int>> up(levels, vector<int>(n + 1));
    REP(i, n - 1) up[0][i + 2] = in();
    up[0][1] = bug("the root is its own parent");
    REP(k, levels - 1) REP(v, n + 1) up[k + 1][v] = up[k][up[k][v]];
    REP(_, q) {
        int x = in(), k = in();
        if (bug("climbs a step at a time")) while (k-- && x) x = up[0][x];
        else REP(j, levels) if (k >> j & 1) x = up[j][x];
        out(x);
    }
}

PROBLEM(rectangles) {
    int h = in(), w = in(), q = in();
    if (bug("an array of 1000 by 1000") && max(h, w) > 1000) abort();
    vector<vector<ll>> p(h + 1, vector<ll>(w + 1));
    REP(y, h) REP(x, w) p[y + 1][x + 1] = as_int(bug("int sums"), in() + p[y][x + 1] + p[y + 1][x] - p[y][x]);
    REP(_, q) {
        ll y1 = in() - 1, x1 = in() - 1, y2 = in(), x2 = in(), sum = 0;
        if (bug("a loop over the rows")) for (int y = y1; y < y2; y++) sum += p[y + 1][x2] - p[y][x2] - p[y + 1][x1] + p[y][x1];
        else sum = p[y2][x2] - p[y1][x2] - p[y2][x1] + p[y1][x1] * !bug("forgets the corner");
        out(sum);
    }
}

PROBLEM(equal_substrings) {
    string s;
    cin >> s;
    const ull modulus = bug("hash modulo 10007") ? 10007 : (1ULL << 61) - 1;
    auto reduced = [&](unsigned __int128 x) -> ull { return bug("hash modulo 2^64") ? x : x % modulus; };
    vector<ull> hash{0}, power{1};
    for (char c : s) hash.push_back(reduced((__int128)hash.back() * 1000003 + c)), power.push_back(reduced((__int128)power.back() * 1000003));
    for (int q = in(); q--;) {
        int a = in() - 1, b = in() - 1, k = in();
        if (bug("compares the characters")) out(s.substr(a, k) == s.substr(b, k));
        else out(reduced((unsigned __int128)hash[a] * power[k] + hash[b + k]) == reduced((unsigned __int128)hash[b] * power[k] + hash[a + k]));
    }
}

PROBLEM(distinct_words) {
    set<string> words;
    set<ull> hashes;
    vector<string> list;
    for (int n = in(); n--;) {
        string s;
        cin >> s;
        ull hash = 0;
        for (char c : s) hash = bug("hash modulo 2^64") ? hash * 131 + c : (hash * 131 + c - 'a' * bug("a counts as 0")) % (bug("hash modulo 10^9+7") ? 1000000007 : (1ULL << 55) - 55);
        if (bug("searches a list") && find(list.begin(), list.end(), s) == list.end()) list.push_back(s);
        hashes.insert(hash), words.insert(bug("looks at 100 characters") ? s.substr(0, 100) : s);
    }
    out(chosen.starts_with("hash") || chosen.starts_with("a counts") ? hashes.size() : words.size());
}

PROBLEM(closest_pair) {
    vector<pair<ll, ll>> points(in());
    for (auto &[x, y] : points) x = in(), y = in();
    sort(points.begin(), points.end());
    ll best = bug("infinity is 10^18") ? 1e18 : 9e18;
    auto meet = [&](auto a, ll x, ll y) { best = min(best, (a.first - x) * (a.first - x) + (a.second - y) * (a.second - y)); };
    set<pair<ll, ll>> strip;
    for (int i = 0, left = 0; i < (int)points.size() && best; i++) {
        auto [x, y] = points[i];
        ll reach = sqrtl(best) + 1;
        while (x - points[left].first > reach) strip.erase({points[left].second, points[left].first}), left++;
        if (bug("prunes by x alone")) for (int j = left; j < i; j++) meet(points[j], x, y);
        else if (bug("looks at 50 neighbours")) for (int j = max(0, i - 50); j < i; j++) meet(points[j], x, y);
        else for (auto it = strip.lower_bound({y - reach, LLONG_MIN}); it != strip.end() && it->first <= y + reach; it++) meet(*it, y, x);
        strip.insert({y, x});
    }
    out(best);
}

PROBLEM(brackets) {
    string open;
    for (int t = in(); t--;) {
        string s;
        in(), cin >> s;
        bool is_right = true;
        if (!bug("keeps the stack between cases")) open.clear();
        if (bug("erases pairs one by one")) {
            for (size_t at; (at = min(s.find("()"), s.find("[]"))) != s.npos;) s.erase(at, 2);
            is_right = s.empty();
        } else for (char c : s) {
            if (c == '(' || c == '[') open += c;
            else if (open.empty() || (abs(open.back() - c) > 2 && !bug("ignores the kinds"))) is_right = false;
            else open.pop_back();
        }
        out(is_right && (open.empty() || bug("ignores what stays open")));
    }
}

PROBLEM(multiples) {
    for (int t = in(); t--;) {
        ll a = in(), b = in(), g = a;
        if (bug("subtracts")) for (ll other = b; g != other;) (g > other ? g -= other : other -= g);
        else if (bug("tries divisors")) { g = 1; for (ll d = 1; d * d <= a; d++) if (a % d == 0) g = max({g, b % d ? 1 : d, b % (a / d) ? 1 : a / d}); }
        else g = gcd(a, b);
        out(bug("a double") ? (ll)((double)a * b / g) : as_int(bug("int product"), a * b) / g);
    }
}

PROBLEM(prerequisites) {  // how many of the items can be finished
    int n = in();
    vector<vector<int>> after(n + 1);
    vector<int> waiting(n + 1), done;
    REP(v, n) for (ll u : in(waiting[v + 1] = in())) after[u].push_back(v + 1);
    if (bug("lists of at most 100") && *max_element(waiting.begin(), waiting.end()) > 100) abort();
    REP(v, n) if (!waiting[v + 1]) done.push_back(v + 1);
    REP(i, done.size()) {
        for (int v : after[done[i]]) if (!--waiting[v] && (v > done[i] || !bug("one pass in order"))) done.push_back(v);
        if (bug("scans for the next free item")) waiting[0] = find(waiting.begin() + 1, waiting.end(), -1) - waiting.begin();
    }
    out(done.size() + (waiting[0] < 0));
}

PROBLEM(teleporters) {  // for each start, the steps until a place repeats
    int n = in();
    auto t = in(n);
    vector<int> steps(n), place(n, -1);
    REP(start, n) {
        vector<int> path;
        int v = start;
        for (; !steps[v] && place[v] < 0; v = t[v] - 1) place[v] = path.size(), path.push_back(v);
        int length = steps[v] ? steps[v] : path.size() - place[v], cycle = steps[v] ? path.size() : place[v];
        for (int i = path.size(); i--;) steps[path[i]] = i >= cycle || bug("assumes a permutation") ? length : ++length;
        out(steps[start]);
        if (bug("walks from every start")) for (int u : path) steps[u] = 0, place[u] = -1;
    }
}

PROBLEM(inversions) {
    auto a = in(in()), sorted = a;
    sort(sorted.begin(), sorted.end());
    vector<int> tree(a.size() + 2);
    ll total = 0;
    REP(i, a.size()) {
        if (bug("insertion sort")) {
            for (int j = i; j && a[j - 1] > a[j]; j--) swap(a[j - 1], a[j]), total++;
            continue;
        }
        int rank = lower_bound(sorted.begin(), sorted.end(), a[i]) - sorted.begin() + 1, earlier = 0;
        for (int j = rank - bug("counts equal pairs"); j; j -= j & -j) earlier += tree[j];
        for (int j = rank; j < (int)tree.size(); j += j & -j) tree[j]++;
        total += i - earlier;
    }
    out(bug("unsigned count") ? (unsigned)total : total);
}

PROBLEM(histogram) {
    auto h = in(in());
    int n = h.size();
    ll best = 0;
    if (bug("widens each bar") || bug("widens unless equal to the last")) REP(i, n) {
        if (i && h[i] == h[i - 1] && bug("widens unless equal to the last")) continue;
        int l = i, r = i;
        while (l && h[l - 1] >= h[i]) l--;
        while (r + 1 < n && h[r + 1] >= h[i]) r++;
        best = max(best, h[i] * (r - l + 1));
    }
    h.push_back(0);
    vector<int> open;
    REP(i, n + !bug("leaves bars on the stack")) {
        while (open.size() && h[open.back()] > h[i]) {
            ll height = h[open.back()];
            open.pop_back();
            best = max(best, as_int(bug("int area"), height * (i - (open.empty() ? 0 : open.back() + 1))));
        }
        open.push_back(i);
    }
    out(best);
}

PROBLEM(machines) {
    ll n = in(), t = in(), low = 0, high = bug("searches up to 10^15") ? 1e15 : bug("searches up to 10^17") ? 1e17 : 1e18;
    auto k = in(n);
    while (high - low > 1) {
        ll middle = (low + high) / 2;
        ull made = 0;
        for (ll each : k) if ((ll)(made += middle / each) >= t && !bug("the sum overflows")) break;
        ((ll)made >= t + bug("wants more than t") ? high : low) = middle;
    }
    out(high);
}

PROBLEM(divisible_subarrays) {
    ll n = in(), sum = 0, total = 0;
    map<ll, ll> seen{{0, !bug("forgets the empty prefix")}};
    for (ll x : in(n)) {
        sum = (sum + x) % n;
        if (sum < 0 && !bug("negative remainders")) sum += n;
        total = as_int(bug("int count"), total + seen[sum]++);
    }
    out(total);
}

PROBLEM(tickets) {
    int n = in(), m = in();
    auto h = in(n);
    sort(h.begin(), h.end());
    multiset<ll> left(h.begin(), h.end());
    vector<char> sold(n);
    for (ll t : in(m)) {
        if (bug("steps over sold tickets")) {
            int at = upper_bound(h.begin(), h.end(), t) - h.begin();
            while (at && sold[at - 1]) at--;
            out(at ? sold[at - 1] = 1, h[at - 1] : -1);
            continue;
        }
        auto it = bug("std::upper_bound on a set") ? upper_bound(left.begin(), left.end(), t) : left.upper_bound(t - bug("needs a lower price"));
        if (it == left.begin()) out(-1);
        else if (out(*--it), bug("erases every copy")) left.erase(*it);
        else left.erase(it);
    }
}

PROBLEM(customers) {
    vector<pair<ll, int>> events;
    vector<ll> ends;
    ll best = 0, now = 0;
    for (int n = in(); n--;) events.push_back({in(), 1}), events.push_back({in() + !bug("leaves before others come"), -1});
    sort(events.begin(), events.end());
    for (auto [time, change] : events) {
        best = max(best, now = bug("short counter") ? (short)(now + change) : now + change);
        if (bug("keeps a list of those inside")) change > 0 ? ends.push_back(time) : (void)ends.erase(ends.begin());
    }
    out(best);
}

PROBLEM(diameter) {
    int n = in();
    Graph next(n + 1);
    REP(_, n - 1) { ll u = in(), v = in(), w = in(); next[u].push_back({v, w}), next[v].push_back({u, w}); }
    function<pair<ll, int>(int, int)> farthest = [&](int u, int parent) {
        pair<ll, int> best{0, u};
        for (auto [v, w] : next[u]) if (v != parent) {
            auto [length, end] = farthest(v, u);
            best = max(best, {as_int(bug("int lengths"), length + w), end});
        }
        return best;
    };
    ll best = farthest(bug("starts at vertex 1") ? 1 : farthest(1, 0).second, 0).first;
    if (bug("searches from every leaf")) REP(u, n + 1) if (next[u].size() == 1) best = max(best, farthest(u, 0).first);
    out(best);
}

PROBLEM(spanning_tree) {
    int n = in(), parts = n;
    vector<array<ll, 3>> edges(in());
    for (auto &[w, u, v] : edges) u = in(), v = in(), w = in();
    stable_sort(edges.begin(), edges.end(), [](auto &a, auto &b) { return a[0] < b[0]; });
    vector<int> leader(n + 1);
    iota(leader.begin(), leader.end(), 0);
    function<int(int)> find = [&](int u) { return leader[u] == u ? u : bug("no path compression") ? find(leader[u]) : leader[u] = find(leader[u]); };
    ll total = 0;
    for (auto [w, u, v] : edges) if (find(u) != find(v)) leader[find(u)] = find(v), total += w, parts--;
    out(parts > 1 && !bug("assumes it is connected") ? -1 : as_int(bug("int total"), total));
}

PROBLEM(all_pairs) {
    int n = in(), m = in(), q = in();
    ll far = bug("infinity is 10^10") ? 1e10 : 1e18;
    vector d(n + 1, vector<ll>(n + 1, far));
    REP(u, n + 1) d[u][u] = bug("no path to itself") ? far : 0;
    REP(_, m) { ll u = in(), v = in(), w = in(); if (u != v) d[u][v] = d[v][u] = bug("the last edge counts") ? w : min(d[u][v], w); }
    REP(a, n + 1) REP(b, n + 1) REP(c, n + 1)
        if (bug("loops in the wrong order")) d[a][b] = min(d[a][b], d[a][c] + d[c][b]);
        else d[b][c] = min(d[b][c], d[b][a] + d[a][c]);
    REP(_, q) { ll a = in(), length = d[a][in()]; out(length < far ? length : -1); }
}

PROBLEM(grid_paths) {
    int n = in();
    vector<ull> ways(n + 1);
    ways[1] = 1;
    REP(y, n) {
        string row;
        cin >> row;
        REP(x, n) {
            bool is_open = row[x] == '.' || (bug("the start is always open") && !x && !y) || (bug("the top row is always open") && !y && x);
            ways[x + 1] = is_open ? ways[x + 1] + ways[x] : 0;
            if (!bug("takes the remainder at the end")) ways[x + 1] %= 1000000007;
        }
    }
    out(ways[n] % 1000000007);
}

PROBLEM(borders) {
    string s;
    cin >> s;
    int n = s.size();
    vector<int> link(n + 1), found;
    for (int i = 1, k = 0; i < n; link[++i] = k) {
        while (k && s[i] != s[k]) k = bug("restarts at a mismatch") ? 0 : link[k];
        k += s[i] == s[k];
    }
    ull front = 0, back = 0, power = 1;
    if (bug("hash modulo 2^64")) REP(k, n - 1) {
        front = front * 131 + s[k], back += power * s[n - 1 - k], power *= 131;
        if (front == back) out(k + 1);
    }
    else if (bug("compares each prefix")) REP(k, n - 1) { if (s.substr(0, k + 1) == s.substr(n - 1 - k)) out(k + 1); }
    else for (int k = link[n]; k; k = link[k]) found.push_back(k);
    for (int i = found.size(); i--;) out(found[i]);
}

PROBLEM(edit_distance) {
    string s, t;
    cin >> s >> t;
    vector d(s.size() + 1, vector<int>(t.size() + 1));
    REP(i, s.size() + 1) REP(j, t.size() + 1) {
        if (!i || !j) d[i][j] = bug("a free start") ? 0 : i + j;
        else if (bug("a band of 200") && abs(i - j) > 200 + abs((int)s.size() - (int)t.size())) d[i][j] = 1e6;
        else d[i][j] = min({d[i - 1][j] + 1, d[i][j - 1] + 1, d[i - 1][j - 1] + (s[i - 1] != t[j - 1]) * (1 + bug("cannot replace"))});
    }
    out(d.back().back());
}

PROBLEM(divisor_counts) {
    vector<int> divisors(1000001);
    for (int d = 1; d <= 1000000 - bug("the sieve stops one short"); d++) for (int x = d; x <= 1000000; x += d) divisors[x]++;
    for (int x : in(in())) {
        int count = 0, left = x;
        if (bug("counts a root twice")) for (int d = 1; d * d <= x; d++) count += 2 * (x % d == 0);
        else if (bug("divides until 1 is left")) for (int d = (count = 1, 2); left > 1; d++) {
            int times = 1;
            for (; left % d == 0; left /= d) times++;
            count *= times;
        }
        out(count ? count : divisors[x]);
    }
}

PROBLEM(powers) {
    for (int t = in(); t--;) {
        ll a = in(), b = as_int(bug("int exponent"), in()), m = in(), result = bug("1 for a modulus of 1") ? 1 : 1 % m;
        auto times = [&](ll x, ll y) -> ll { return bug("64-bit products") ? (ull)x * y % m : (__int128)x * y % m; };
        if (bug("0 to any power is 0") && !a) result = 0;
        for (a %= m; b > 0; b /= 2, a = times(a, a)) if (b % 2) result = times(result, a);
        out(result);
    }
}

PROBLEM(polygon_area) {
    vector<pair<ll, ll>> p(in());
    for (auto &[x, y] : p) x = in(), y = in();
    __int128 twice = 0;
    double rounded = 0;
    int n = p.size(), corners = 0;
    REP(i, n) {
        auto [a, b] = p[i];
        auto [c, d] = p[(i + 1) % n];
        auto [e, f] = p[(i + 2) % n];
        twice += as_int(bug("int products"), a * d) - b * c, rounded += 1.0 * a * d - 1.0 * b * c;
        corners += bug("every point is a corner") || (c - a) * (f - d) != (d - b) * (e - c);
    }
    out(bug("double sum") ? (ll)rounded : (ll)twice), out(corners);
}

int main(int count, char **words) {
    cin.tie(nullptr)->sync_with_stdio(false);
    chosen = count > 2 ? words[2] : "";
    problems.at(words[1])();
}
