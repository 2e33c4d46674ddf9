"""What a tool says of itself is kept only while it cannot have changed."""

import shutil
import sys

import pytest

from judge.cache import Store
from judge.languages import toolchain
from judge.languages.definitions import Language

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere tools are always asked")


@pytest.fixture
def find(tmp_path, monkeypatch):
    """Gives the version, and whether the tool was started for it. The tool is a copy of the shell."""
    asked, ask = [], toolchain._ask
    monkeypatch.setattr(toolchain, "_ask", lambda *given, **named: asked.append(1) or ask(*given, **named))
    shutil.copy("/bin/sh", tmp_path / "tool")

    def find(tool="tool", **commands):
        asked.clear()
        commands = {key: ("{tool}", "-c", text) for key, text in commands.items()}
        language = Language(name="x", tool=str(tmp_path / tool), **commands)
        return toolchain.find_toolchain(language, Store(tmp_path)).version, bool(asked)

    return find


def test_a_program_is_asked_again_once_it_is_replaced(find, tmp_path):
    assert [find(version="echo v1"), find(version="echo v1")] == [("v1", True), ("v1", False)]
    shutil.copy("/bin/sh", tmp_path / "new")
    (tmp_path / "new").replace(tmp_path / "tool")
    assert find(version="echo v1") == ("v1", True)


def test_only_a_program_that_locates_itself_is_remembered(find, tmp_path):
    for paths, is_asked_again in ("$0", False), ("/bin/sh", True), ("$0 /usr/lib", True):
        command = f"printf '%s\\n' {paths} v1"
        assert [find(locate=command), find(locate=command)] == [("v1", True), ("v1", is_asked_again)]


def test_a_link_to_a_versioned_name_is_no_shim(find, tmp_path):
    (tmp_path / "tool").rename(tmp_path / "x86_64-linux-gnu-tool-12")
    (tmp_path / "tool").symlink_to("x86_64-linux-gnu-tool-12")
    assert [find(version="echo v1"), find(version="echo v1")] == [("v1", True), ("v1", False)]


def test_shims_are_asked_each_time(find, tmp_path):
    (tmp_path / "link").symlink_to("tool")
    (tmp_path / "script").write_text('#!/bin/sh\nexec /bin/sh "$@"\n')
    (tmp_path / "script").chmod(0o755)
    for shim in ("link", "script", "link", "script"):
        assert find(shim, version="echo v1") == ("v1", True)
