#!/usr/bin/env python3
"""Adds npm packages, the plugin, a Homebrew formula and checksums to a folder of release archives."""
import argparse
import hashlib
import json
import re
import shutil
import subprocess
import tarfile
import tempfile
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from string import Template

HERE = Path(__file__).resolve().parent
DESCRIPTION = "Reads a coding agent's shell command before it runs"
ARCHIVE_NAME = re.compile(r"argvet-(?P<version>[\d.]+)-(?P<system>linux|macos)-(?P<processor>x86_64|arm64)\.tar\.gz")
NPM_NAMES = {"linux": "linux", "macos": "darwin", "x86_64": "x64", "arm64": "arm64"}
HOMEBREW_NAMES = {"x86_64": "intel", "arm64": "arm"}


@dataclass(frozen=True)
class Archive:
    path: Path
    version: str
    system: str
    processor: str

    @property
    def npm_name(self) -> str:
        return f"argvet-{NPM_NAMES[self.system]}-{NPM_NAMES[self.processor]}"

    def read(self, member: str) -> bytes:
        with tarfile.open(self.path) as archive:
            file = archive.extractfile(f"{self.path.name.removesuffix('.tar.gz')}/{member}")
            assert file, f"{member} in {self.path} is no file"
            return file.read()


def sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def pack_for_npm(archive: Archive, manifest: dict[str, object], program: str, content: bytes) -> None:
    """Packs one program, with the archive's version and licence files, into npm/ beside the archive."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "bin").mkdir()
        (folder / program).write_bytes(content)
        (folder / program).chmod(0o755)
        for document in ["LICENSE", "NOTICES.md", "README.md"]:
            (folder / document).write_bytes(archive.read(f"share/doc/argvet/{document}"))
        manifest = {**manifest, "version": archive.version, "description": DESCRIPTION, "license": "MIT"}
        (folder / "package.json").write_text(json.dumps(manifest, indent=2) + "\n")
        subprocess.run(["npm", "pack", "--silent", "--pack-destination", archive.path.parent / "npm"], cwd=folder,
                       check=True, stdout=subprocess.DEVNULL)


def write_npm_packages(archives: list[Archive]) -> None:
    for archive in archives:
        platform = {"os": [NPM_NAMES[archive.system]], "cpu": [NPM_NAMES[archive.processor]]}
        pack_for_npm(archive, {"name": archive.npm_name, **platform}, "bin/argvet", archive.read("bin/argvet"))
    # npm skips an optional dependency that is for another platform, so no install script has to choose.
    natives = {archive.npm_name: archive.version for archive in archives}
    picker: dict[str, object] = {"name": "argvet", "type": "module", "bin": {"argvet": "bin/argvet.js"},
                                 "optionalDependencies": natives}
    pack_for_npm(archives[0], picker, "bin/argvet.js", (HERE / "npm/argvet.js").read_bytes())


def write_marketplace(market: Path, version: str) -> Path:
    """Writes a marketplace that holds the plugin, as yet without programs. Returns the plugin's folder."""
    plugin = market / "plugin"
    shutil.copytree(HERE / "plugin", plugin)
    about, authors = {"name": "argvet", "description": DESCRIPTION}, {"name": "The argvet authors"}
    manifests = {
        market / ".claude-plugin/marketplace.json": {**about, "owner": authors, "plugins": [{**about, "source": "./plugin"}]},
        plugin / ".claude-plugin/plugin.json": {**about, "version": version, "author": authors, "license": "MIT"}}
    for path, manifest in manifests.items():
        path.parent.mkdir()
        path.write_text(json.dumps(manifest, indent=2) + "\n")
    return plugin


def write_plugin(archives: list[Archive]) -> None:
    """Writes argvet-plugin/ beside the archives, with each one's program."""
    market = archives[0].path.parent / "argvet-plugin"
    shutil.rmtree(market, ignore_errors=True)
    plugin = write_marketplace(market, archives[0].version)
    for archive in archives:
        program = plugin / f"libexec/{archive.system}-{archive.processor}/argvet"
        program.parent.mkdir(parents=True)
        program.write_bytes(archive.read("bin/argvet"))
        program.chmod(0o755)
    for document in ["LICENSE", "NOTICES.md"]:
        (plugin / document).write_bytes(archives[0].read(f"share/doc/argvet/{document}"))


def formula(archives: list[Archive], url: str) -> str:
    downloads = []
    for system, group in groupby(archives, lambda archive: archive.system):
        blocks = "".join(f'    on_{HOMEBREW_NAMES[archive.processor]} do\n'
                         f'      url "{url}/{archive.path.name}"\n'
                         f'      sha256 "{sha256(archive.path)}"\n'
                         f'    end\n' for archive in group)
        downloads.append(f"  on_{system} do\n{blocks}  end\n")
    template = Template((HERE / "templates/argvet.rb.in").read_text())
    return template.substitute(description=DESCRIPTION, version=archives[0].version, downloads="\n".join(downloads))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--url", help="where the archives will be served from; by default, the folder itself")
    arguments = parser.parse_args()
    folder: Path = arguments.folder.resolve()
    names = [ARCHIVE_NAME.fullmatch(path.name) for path in sorted(folder.glob("*.tar.gz"))]
    archives = [Archive(folder / name[0], **name.groupdict()) for name in names if name]
    if len({archive.version for archive in archives}) != 1:
        parser.error(f"{folder} must hold the archives of exactly one version of argvet")

    shutil.rmtree(folder / "npm", ignore_errors=True)
    (folder / "npm").mkdir()
    write_npm_packages(archives)
    write_plugin(archives)
    (folder / "argvet.rb").write_text(formula(archives, (arguments.url or folder.as_uri()).rstrip("/")))
    downloads = sorted([*(archive.path for archive in archives), *folder.glob("*.deb")])
    (folder / "SHA256SUMS").write_text("".join(f"{sha256(path)}  {path.name}\n" for path in downloads))


if __name__ == "__main__":
    main()
