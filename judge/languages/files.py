"""Which languages.yaml files are in force."""

import os
import stat
from contextlib import suppress
from pathlib import Path

NAMES = ("languages.yaml", "languages.yml")


def config_folder() -> Path:
    import platformdirs

    return platformdirs.user_config_path("pn-judge")


def possible_files(workspace: Path | None) -> list[Path]:
    """A later one wins. They need not exist."""
    return _files_in([config_folder(), *([workspace] if workspace else _down_to_here())])


def passed_over(workspace: Path | None) -> list[Path]:
    """Those that would be read but for the workspace. One that has its own file has made its choice."""
    if workspace is None or any(map(os.path.exists, _files_in([workspace]))):
        return []
    return list(filter(os.path.isfile, _files_in([it for it in _down_to_here() if it != config_folder()])))


def is_trusted(file: Path, workspace: Path | None) -> bool:
    """It names commands, and anyone may leave a file, and problems/ too, in a sticky folder such as /tmp."""
    if file.parent == workspace and not workspace.stat().st_mode & stat.S_ISVTX:
        return True
    return file.stat().st_uid == file.lstat().st_uid == os.geteuid()


def _down_to_here() -> list[Path]:
    with suppress(OSError):  # the current folder may be gone
        return [*reversed(Path.cwd().parents), Path.cwd()]
    return []


def _files_in(folders: list[Path]) -> list[Path]:
    return [folder / name for folder in dict.fromkeys(folders) for name in NAMES]
