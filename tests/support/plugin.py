"""The release's plugin, with the program under test inside."""
import platform
import shutil
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "packaging"))
from wrap_archives import write_marketplace


def make_marketplace(folder, program):
    system = "macos" if sys.platform == "darwin" else "linux"
    target = write_marketplace(folder, "0.0.1") / f"libexec/{system}-{platform.machine().replace('aarch64', 'arm64')}/argvet"
    target.parent.mkdir(parents=True)
    shutil.copy(program, target)
    return folder
