"""Build the benchmarks' large texts from Debian's packages, without installing any of them.

It needs `apt-get`, with its package lists up to date, and `dpkg-deb`.
"""

import argparse
import gzip
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import CACHE

ENGLISH = {
    "python3.11-doc": "usr/share/doc/python3.11/html/_sources/**/*",
    "linux-doc-6.1": "usr/share/doc/linux-doc-6.1/html/_sources/**/*",
    "dict-gcide": "usr/share/dictd/*.dz",
    "dict-foldoc": "usr/share/dictd/*.dz",
    "dict-wn": "usr/share/dictd/*.dz",
}
"""Debian 12's packages, and the files to take from each: manuals, then dictionaries."""

NON_LATIN = dict.fromkeys(["manpages-ru", "manpages-zh", "manpages-ja"], "usr/share/man/**/*.gz")


def build(folder: Path) -> None:
    """Write 10mb.txt, 100mb.txt and non_latin.txt into `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    english = b"".join(_documents(ENGLISH))
    # Manual pages are full of markup and English, so keep only the lines that are mostly neither.
    lines = (line for page in _documents(NON_LATIN) for line in page.splitlines(keepends=True))
    foreign = [line for line in lines if 2 * len(line.decode("ascii", "ignore")) < len(line)]
    for name, text, size in [
        ("10mb.txt", english, 10**7),
        ("100mb.txt", english, 10**8),
        ("non_latin.txt", b"".join(foreign), 10**7),
    ]:
        written = (folder / name).write_bytes(text[: text.rfind(b"\n", 0, size) + 1])
        print(f"{folder / name}: {written:,} bytes")


def _documents(packages: dict[str, str]) -> Iterator[bytes]:
    """The chosen files of each package, in order of path, less any bytes that are not UTF-8."""
    for package, pattern in packages.items():
        with tempfile.TemporaryDirectory() as scratch:
            subprocess.run(["apt-get", "-qq", "download", package], cwd=scratch, check=True)
            (archive,) = Path(scratch).glob("*.deb")
            subprocess.run(["dpkg-deb", "--extract", archive, scratch], check=True)
            for path in sorted(Path(scratch).glob(pattern), key=str):
                if path.is_file() and not path.is_symlink():
                    data = path.read_bytes()
                    data = gzip.decompress(data) if path.suffix in (".gz", ".dz") else data
                    yield data.decode(errors="ignore").encode()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.texts", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=CACHE / "texts")
    destination = parser.parse_args().folder
    if not shutil.which("apt-get"):
        parser.error("apt-get is missing. docs/performance.md says how to use texts of your own.")
    build(destination)
