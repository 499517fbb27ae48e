"""Writes a program's man page and shell completions from its own --help. Usage: describe PROGRAM FOLDER"""

import gzip
import subprocess
import sys
from pathlib import Path

from completion import bash, fish, zsh
from help_text import read_command
from man_page import man_page

path, folder = map(Path, sys.argv[1:])
program = read_command(path)
version = subprocess.run([path, "--version"], check=True, stdout=subprocess.PIPE, text=True).stdout.strip()
folder.mkdir(parents=True, exist_ok=True)
(folder / f"{program.name}.1.gz").write_bytes(gzip.compress(man_page(program, version).encode(), mtime=0))
(folder / f"{program.name}.bash").write_text(bash(program))
(folder / f"_{program.name}").write_text(zsh(program))
(folder / f"{program.name}.fish").write_text(fish(program))
