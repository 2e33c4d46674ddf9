# The built-in languages. A user's languages.yaml has the same form: see docs/languages.md.

python:
  extensions: [.py, .py3]
  tool: python3
  locate:
    - "{tool}"
    - -c
    - |
      import site, sys
      base = getattr(sys, "base_prefix", sys.prefix)
      print("\n".join([sys.executable, base + "/lib", "PYTHONUSERBASE=" + site.getuserbase()] + sys.path[1:]))
      print("Python " + sys.version.split()[0])
  build:
    - "{tool}"
    - -S
    - -c
    - |
      import marshal, sys
      name = sys.argv[1]
      sys.tracebacklimit = 0
      open("main.code", "wb").write(marshal.dumps(compile(open(name, "rb").read(), name, "exec")))
    - "{main}"
  run: "{tool} {main}"
  include_variable: PYTHONPATH
  shell_variables: [PYTHONPATH]
  environment: {PYTHONHASHSEED: "0", PYTHONUTF8: "1", PYTHONDONTWRITEBYTECODE: "1", OPENBLAS_NUM_THREADS: "1"}
  memory_allowance: 16MB
  out_of_memory: '(?m)^[\w.]*MemoryError\b'
  thread_crash: '(?m)^Exception in thread [^\n]*:\nTraceback \(most recent call last\):$'
  exception: '(?s).*\n  File "[^\n]*\n(?: [^\n]*\n)*(\S[^\n]*)'
  exception_line: '(?s).*main\.py", line (\d+)'
  build_hints:
    "Missing parentheses in call to 'print'": This looks like Python 2; write print(x), and input() for raw_input().
  run_hints:
    ? '(?s)\A(?!.*\b(?:(?:def|import|as) +(?:raw_input|xrange)\b|(?:raw_input|xrange) *[,=])).*\b(?:raw_input|xrange)\('
    : This looks like Python 2; write input() for raw_input(), and range() for xrange().
  install: install Python 3 (on Debian and Ubuntu, `apt install python3`)
  self_test: print(sum(map(int, input().split())))

pypy:
  like: python
  extensions: [.pypy]
  tool: pypy3
  memory_allowance: 96MB
  environment: {PYPY_GC_NURSERY: 4MB}
  install: install PyPy (on Debian and Ubuntu, `apt install pypy3`)

c:
  extensions: [.c]
  tool: gcc
  build: "{tool} -std=gnu17 -O2 -DONLINE_JUDGE '-D__int64=long long' {source} -o main -lm -pthread"
  fast_flags: -static judge_support.c -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--cref,--no-demangle,-Map=judge.map
  fallback_flags: &own-int64 {__int64: -U__int64}  # for a source that defines the type itself
  include_variable: CPATH
  shell_variables: [CPATH, C_INCLUDE_PATH, CPLUS_INCLUDE_PATH]
  support_files:
    # A refused allocation is a null pointer. Without this word on stderr, the crash that follows would be RE.
    # Static linking puts the C library's data right after the program's arrays. Without the fence between them,
    # an overrun would spoil a lock there, and hang.
    judge_support.c: |
      #include <stdio.h>
      #include <sys/mman.h>
      static char fence[4 << 20];
      __attribute__((constructor(101))) static void raise_fence(void) {
        mprotect((void *)(((size_t)fence | 4095) + 1), sizeof fence - 8192, PROT_NONE);
      }
      #ifdef __cplusplus
      extern "C" {
      #endif
      void *__real_malloc(size_t), *__real_calloc(size_t, size_t), *__real_realloc(void *, size_t);
      void *__wrap_malloc(size_t), *__wrap_calloc(size_t, size_t), *__wrap_realloc(void *, size_t);
      static void *noted(void *block, size_t size) {
        if (!block && size) fputs("judge: the system refused an allocation\n", stderr);
        return block;
      }
      void *__wrap_malloc(size_t size) { return noted(__real_malloc(size), size); }
      void *__wrap_calloc(size_t count, size_t size) { return noted(__real_calloc(count, size), count && size); }
      void *__wrap_realloc(void *old, size_t size) { return noted(__real_realloc(old, size), size); }
      #ifdef __cplusplus
      }
      #endif
  # With sibling calls optimised, endless recursion would be an endless loop, which has no line to name.
  debug_flags: -g -O1 -fno-optimize-sibling-calls -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
  run: "{folder}/main"
  environment: {ASAN_OPTIONS: "detect_leaks=0:handle_abort=1:handle_sigill=1", UBSAN_OPTIONS: print_stacktrace=1, CCACHE_DISABLE: "1"}
  out_of_memory: std::bad_alloc|the system refused an allocation|AddressSanitizer:? (out.of.memory|requested allocation size)
  exception: (?:terminate called after throwing an instance of |AddressSanitizer. |runtime error. |(?=Assertion ))(.+)
  exception_line: main\.c\w*:(\d+)
  build_hints:
    '\bgets\b': gets() is no longer part of C or C++; use fgets() or getline().
    '(conio|windows|stdafx|pch)\.h': That header exists only on Windows; remove it, and calls such as getch().
    "main\\W+ must return|must return \\W?int": Write `int main`, not `void main`.
    '\b(scanf|printf|gets|strcpy)_s\b': Functions that end in _s are Microsoft's; drop the _s.
    'reference to \W+\w+\W+ is ambiguous|redeclared as different kind': The standard library may already have this name (as it has size, data, next and y1); rename yours.
    ? 'no match for .{1,3}operator>>.*basic_istream.* and .{1,3}(unsigned |signed )?char ?\*|invalid operands.*istream.* and .char \*'
    : C++20 dropped `cin >>` into a char pointer, as in `cin >> (s + 1)`; read a string, or build with `--flags -std=gnu++17` (`flags` in languages.yaml).
    ? '(?m)fatal error: (?!.?(conio|windows|stdafx|pch|testlib)\.h).*(No such file or directory|file not found|Permission denied)$'
    : Headers are found from the source's folder (in `grade`, only inside it). Name another folder with `--flags "-I DIR"`, or as `include` in languages.yaml.
    relocation truncated to fit: The global arrays take more than 2 GB; make them smaller.
  run_hints:
    "%I64[diux]": "%I64d works only on Windows; write %lld."
    '\bvoid\s+main\b': "`void main` leaves the exit status to chance; write `int main`."
  install: install GCC (on Debian and Ubuntu, `apt install gcc`; on macOS, `xcode-select --install`)
  self_test: |
    #include <stdio.h>
    int main(void) { int a, b; if (scanf("%d %d", &a, &b) == 2) printf("%d\n", a + b); }

cpp:
  like: c
  extensions: [.cpp, .cc, .cxx, .c++]
  tool: g++
  # Without the trap, a function that lacks its return runs on into the next one, and any verdict may follow.
  build: |
    {tool} -std=gnu++20 -O2 -DONLINE_JUDGE '-D__int64=long long' -fsanitize=return -fsanitize-undefined-trap-on-error
    {source} -o main -pthread
  fallback_flags: *own-int64
  debug_flags: |
    -g -fsanitize=address,undefined -fno-sanitize-undefined-trap-on-error -fno-sanitize-recover=all
    -O1 -fno-optimize-sibling-calls -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS
  install: install g++ (on Debian and Ubuntu, `apt install g++`; on macOS, `xcode-select --install`)
  self_test: |
    #include <iostream>
    int main() { int a, b; std::cin >> a >> b; std::cout << a + b << "\n"; }

java:
  extensions: [.java]
  tool: javac
  naming: java
  version: "{tool} -J-XX:TieredStopAtLevel=1 -version"
  build: |
    {tool} -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -J-XX:-UsePerfData -J-Dfile.encoding=UTF-8
    -encoding UTF-8 -proc:none -d . {source}
  # At the usual thresholds, a fifth of a short run goes on compiling the JVM's own start-up code.
  run: |
    java -XX:+UseSerialGC -Xmn{young_mb}m -Xms{start_mb}m -Xmx{heap_mb}m -Xss{stack_kb}k -XX:-UsePerfData
    -XX:+ExitOnOutOfMemoryError -XX:+DisplayVMOutputToStderr -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 -Djava.io.tmpdir=.
    -XX:Tier3InvocationThreshold=2000 -XX:Tier3MinInvocationThreshold=1000 -XX:Tier3CompileThreshold=20000
    -DONLINE_JUDGE=true -cp {folder}:{folder}/main.jar:{include} {class}
  include_variable: CLASSPATH
  memory_allowance: 64MB
  out_of_memory: java\.lang\.OutOfMemoryError
  thread_crash: 'Exception in thread "[^"\n]*" [\w$.]+(?::|\n)'
  exception: '(?m)^(?:Exception in thread "[^"]*"|Error:) (.+?)(?:, please define.*)?$'
  exception_line: \n\sat (?!java\.|jdk\.|kotlin\.)[^(]+\(\w+\.(?:java|kt):(\d+)\)
  install: install a JDK (on Debian and Ubuntu, `apt install default-jdk-headless`)
  self_test: |
    public class Main { public static void main(String[] args) {
      java.util.Scanner in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt()); } }

kotlin:
  like: java
  extensions: [.kt]
  tool: kotlinc
  naming: kotlin
  version: "{tool} -version"
  build: "{tool} -J-XX:-UsePerfData -J-Djava.io.tmpdir=. {source} -include-runtime -d main.jar"
  install: install the Kotlin compiler, kotlinc, and a JDK
  self_test: fun main() { println(readLine()!!.split(" ").map { it.toInt() }.sum()) }

rust:
  extensions: [.rs]
  tool: rustc
  locate: [sh, -c, 'echo "$("$0" --print sysroot)/bin/rustc" && "$0" --version', "{tool}"]
  build: "{tool} --edition 2021 -O {source} -o main"
  fallback_flags: {error: --edition 2024}
  build_hints:
    file not found for module: A solution is one file; paste the module in, as `mod name { ... }`.
  debug_flags: -g -C debug-assertions -C overflow-checks
  run: "{folder}/main"
  out_of_memory: memory allocation of \d+ bytes failed
  exception: panicked at [^\n]*\n(.+)
  exception_line: main\.rs:(\d+)
  install: install Rust, with rustup or your system's `rustc` package
  self_test: |
    fn main() { let mut line = String::new(); std::io::stdin().read_line(&mut line).unwrap();
      println!("{}", line.split_whitespace().map(|word| word.parse::<i32>().unwrap()).sum::<i32>()); }

javascript:
  extensions: [.js, .mjs, .cjs]
  tool: node
  locate: ["{tool}", -p, "process.execPath + '\\nNode.js ' + process.version"]
  build: "{tool} --check {main}"
  run: "{tool} --stack-size={stack_kb} --max-old-space-size={heap_mb} --max-semi-space-size=4 {main}"
  include_variable: NODE_PATH
  shell_variables: [NODE_PATH]
  run_hints:
    ? (?m)^[^/\n]*(require\(|from )["']\.\.?/
    : A solution is one file, so one beside it cannot be loaded; paste it in, or name its folder in NODE_PATH and drop the "./".
  memory_allowance: 64MB
  out_of_memory: JavaScript heap out of memory|Array buffer allocation failed|Fatal (process|JavaScript) (OOM|out of memory|invalid size)
  exception: (?m)^(\w*Error\b.*|\S.*(?=\n {4}at ))
  exception_line: main\.[mc]?js:(\d+)
  install: install Node.js (on Debian and Ubuntu, `apt install nodejs`)
  self_test: |
    const [a, b] = require("fs").readFileSync(0, "utf8").split(" ").map(Number);
    console.log(a + b);

go:
  extensions: [.go]
  tool: go
  locate: [sh, -c, 'root=$("$0" env GOROOT) && echo "$root/bin/go" && ls -d "$root" "$root"/* "$root"/pkg/* && "$0" version', "{tool}"]
  build: "{tool} build -o main {flags} {source}"
  prebuild: |
    {tool} list -e -export -deps bufio bytes cmp container/heap container/list fmt io io/ioutil maps math math/big
    math/bits math/rand os runtime/debug slices sort strconv strings time
  include_variable: GOPATH
  run: "{folder}/main"
  environment: {CGO_ENABLED: "0", GO111MODULE: "off", GOTOOLCHAIN: local, GOMAXPROCS: "2", GOMEMLIMIT: "{soft_mb}MiB"}
  memory_allowance: 8MB
  out_of_memory: "runtime: out of memory|cannot allocate memory"
  exception: "(?m)^(?:panic|fatal error): (.+)"
  exception_line: main\.go:(\d+)
  install: install Go (on Debian and Ubuntu, `apt install golang-go`)
  self_test: |
    package main
    import "fmt"
    func main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }
