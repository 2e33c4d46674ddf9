"""A package's files and losses, gathered first and then written all or not at all."""

import os
import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml
from msgspec import Struct

from judge.engine.named_files import put
from judge.model import Chunks, ProblemError, Test


class Package(Struct):
    files: dict[str, str | Chunks] = {}  # text that begins with #! is executable
    settings: dict[str, dict[str, Any]] = {}  # by the folder of tests that they are for
    settings_name: str = "testdata.yaml"
    places: dict[str, Test] = {}  # by their path with no extension; one test may have several
    losses: list[str] = []  # what it could not keep

    def add_folder(self, folder: str, files: dict[str, str]) -> None:
        self.files |= {f"{folder}/{name}": text for name, text in files.items()}


def plain_name(name: str) -> str:
    """One that every system takes for a file."""
    return re.sub(r"[^A-Za-z0-9_]+", "-", name)[:60].strip("-") or "unnamed"


def from_template(name: str, generated: Iterable[str]) -> str:
    template = (Path(__file__).parent / "templates" / f"{name}.txt").read_text("utf-8")
    return template.replace("# GENERATED", "\n".join(generated))


def refuse_occupied(out: Path) -> None:
    if os.path.lexists(out) and (not out.is_dir() or any(out.iterdir())):
        raise ProblemError("export never overwrites; give --out a new or an empty folder", out)


def write(package: Package, out: Path) -> None:
    refuse_occupied(out)
    missing = [folder for folder in (out, *out.parents) if not os.path.lexists(folder)]
    # A folder that exists is filled, not replaced: a shell may stand in it.
    draft = (out.parent if missing else out) / f".judge-{os.urandom(8).hex()}.tmp"
    settings = {
        f"{it}/{package.settings_name}": yaml.safe_dump(keys) for it, keys in package.settings.items() if keys
    }
    try:
        for name, content in (package.files | settings).items():
            _write_file(draft / name, content)
        if missing:
            draft.rename(out)
        else:
            for path in list(draft.iterdir()):
                path.rename(out / path.name)
    except OSError as error:
        raise ProblemError(f"cannot write here ({error.strerror}); give --out another folder", out) from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        for folder in missing[1:]:
            with suppress(OSError):
                folder.rmdir()


def _write_file(path: Path, content: str | Chunks) -> None:
    put(path, [content.encode(errors="replace")] if isinstance(content, str) else content())
    if isinstance(content, str) and content.startswith("#!"):
        path.chmod(0o755)
