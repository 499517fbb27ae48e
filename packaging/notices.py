"""Writes the notices of the libraries that the programs contain, from the Debian packages that own their files.

Usage: notices.py OUTPUT FILE...
"""

import re
import subprocess
import sys
from pathlib import Path

PREFACE = """\
syclcheck and syclcheckd are built with the libraries below, each under its own terms. Every entry is the copyright file
of the package that the build took the library from, which may also speak of files that are not used here. The licences
that they refer to follow at the end. `apt-get source NAME=VERSION` fetches a library's source.

libelf, of elfutils, is linked statically under the GNU Lesser General Public License, version 3 or later. To use
another libelf, build syclcheck's source with -DSYCLCHECK_ARCHIVE_elf=/path/to/libelf.a.

Chart.js includes @kurkle/color, (c) Jukka Kurkela, under the same MIT licence. The programs also contain Boost (Boost
Software License 1.0) and GCC's runtime libraries (GPL 3 with the GCC Runtime Library Exception), whose terms ask for no
notice in a compiled program.
"""


def query(*arguments: str) -> str:
    return subprocess.run(["dpkg-query", *arguments], stdout=subprocess.PIPE, text=True, check=False).stdout


def entry(title: str, text: str) -> str:
    return f"\n{'=' * 120}\n{title}\n{'=' * 120}\n\n{text}"


def notices(files: list[Path]) -> str:
    owners = {
        path: name for name, path in re.findall(r"^([^:]+).*: (/.*)", query("-S", *map(str, files)), re.MULTILINE)
    }
    text = PREFACE
    for file in files:
        if str(file) not in owners:
            text += entry(file.name, "No package owns this file. Add its notice before you pass the programs on.\n")
    for package in sorted(set(owners.values())):
        if not package.startswith("libboost"):
            source = query("--show", "--showformat=${source:Package}=${source:Version}\n", package).split()[0]
            text += entry(source, Path(f"/usr/share/doc/{package}/copyright").read_text(encoding="utf-8"))
    for licence in sorted(set(re.findall(r"/usr/share/common-licenses/[\w.-]*\w", text))):
        if Path(licence).exists():
            text += entry(licence, Path(licence).read_text(encoding="utf-8"))
    return text


if __name__ == "__main__":
    output, *inputs = map(Path, sys.argv[1:])
    output.write_text(notices([file.resolve() for file in inputs]), encoding="utf-8")
