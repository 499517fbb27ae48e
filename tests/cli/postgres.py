"""Debian's PostgreSQL, started for the tests and benchmarks on a Unix socket."""

import os
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

PROGRAMS = next(iter(sorted(Path("/usr/lib/postgresql").glob("*/bin"))), None)


class Postgres:
    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="syclcheck-pg-"))
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        self.run("initdb", "--no-sync", "--auth=trust", "--username=test", "--encoding=UTF8", "--locale=C", "data")
        self.start()

    def run(self, program: str, *arguments: str) -> str:
        assert PROGRAMS, "needs Debian's postgresql"
        argv = [str(PROGRAMS / program), *arguments]
        return subprocess.run(argv, cwd=self.folder, user=self.user, check=True, capture_output=True, text=True).stdout

    def start(self) -> None:
        self.run(
            "pg_ctl", "start", "-D", "data", "-l", "log", "-o", f"-c fsync=off -c listen_addresses= -k {self.folder}"
        )

    def stop(self) -> None:
        self.run("pg_ctl", "stop", "-D", "data", "-m", "immediate")

    def query(self, url: str, sql: str) -> list[str]:
        return self.run("psql", url, "--tuples-only", "--no-align", "-c", sql).split()

    def url(self, name: str) -> str:
        return f"postgresql://test@/{name}?host={self.folder}"

    def new_database(self) -> str:
        name = f"fleet_{uuid.uuid4().hex}"
        self.query(self.url("postgres"), f"CREATE DATABASE {name}")
        return self.url(name)
