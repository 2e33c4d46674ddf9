"""Exports bundled problems, and has problemtools verify each: verify_export.py VERIFYPROBLEM [PROBLEM...]

It needs pypy3, gcc and g++. Statements are verified only where lualatex is installed.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PARTS = ["config", "data", "validators", "submissions", *(["statement"] if shutil.which("lualatex") else [])]
# problemtools asks for Java 21; the bundled solutions are content with any JDK.
LANGUAGES = "java: {compile: 'javac -encoding UTF-8 -sourcepath {path} -d {path} {files}'}\n"


def verified(verifyproblem: str, problem: str, scratch: Path) -> bool:
    package = scratch / re.sub("[^a-z0-9]", "", problem)
    export = [sys.executable, "-m", "judge", "-C", str(ROOT), "export", problem, "--out", str(package)]
    if subprocess.run(export).returncode:
        return False
    seconds = (package / ".timelimit").read_text().strip()
    command = [verifyproblem, str(package), "--fixed_timelim", seconds, "--parts", *PARTS]
    return not subprocess.run(command, env={**os.environ, "XDG_CONFIG_HOME": str(scratch)}).returncode


def main(verifyproblem: str, *named: str) -> int:
    problems = named or sorted(folder.name for folder in (ROOT / "problems").iterdir())
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "problemtools").mkdir()
        Path(folder, "problemtools", "languages.yaml").write_text(LANGUAGES)
        results = {problem: verified(verifyproblem, problem, Path(folder)) for problem in problems}
    print(f"\nParts verified: {', '.join(PARTS)}")
    for problem, passed in results.items():
        print(f"{problem:12} {'accepted' if passed else 'FAILED'}")
    return int(not all(results.values()))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
