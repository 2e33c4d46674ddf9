"""Draws docs/picture.svg from a real run of the judge. Run it with `make picture`."""

import io
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from rich.console import Console
from rich.text import Text

ROOT = Path(__file__).resolve().parent.parent
SOLUTIONS = ("remainder.cpp", "wrong_answer/large_multiples.py")
ARGUMENTS = ("submit", "hdu1846", *(Path(name).name for name in SOLUTIONS))


def judge_output() -> str:
    """Judges copies, so that the output names no folder."""
    environment = {**os.environ, "FORCE_COLOR": "1", "NO_COLOR": "", "TERM": "xterm", "LC_ALL": "C.UTF-8"}
    with tempfile.TemporaryDirectory() as folder:
        for name in SOLUTIONS:
            shutil.copy(ROOT / "solutions" / "hdu1846" / name, folder)
        command = [sys.executable, "-m", "judge", *ARGUMENTS]
        run = subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")
    if run.returncode != 1:
        sys.exit(f"expected failing verdicts, and got exit status {run.returncode}:\n{run.stderr}")
    return run.stdout


def main() -> None:
    console = Console(file=io.StringIO(), width=80, record=True)
    console.print(Text(f"$ judge {shlex.join(ARGUMENTS)}", "bold"))
    console.print(Text.from_ansi(judge_output().rstrip()))
    svg = console.export_svg(title="judge", unique_id="judge")
    # rich links a web font; the reader's own monospace font serves instead.
    svg = re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    (ROOT / "docs" / "picture.svg").write_text(svg, encoding="utf-8")


if __name__ == "__main__":
    main()
