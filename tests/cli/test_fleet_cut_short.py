"""An SQLite file or its log that has lost its end gives the whole fleet or a clear error."""

import os
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from made_up_fleet import names, snapshot
from running_daemon import SYCLCHECKD, refused_start, wait_for

PAGE, FRAME, LOG_HEADER = 4096, 4096 + 24, 32


def rows(database):
    with closing(sqlite3.connect(database)) as connection:
        tables = ("hosts", "events", "setups", "snapshots", "tokens")
        return [sorted(connection.execute(f"SELECT * FROM {table}")) for table in tables]


def contents(folder):
    """Without the index of the log, which any reader makes anew."""
    return {
        path.name: path.read_bytes() for path in folder.iterdir() if path.stat().st_size and "-shm" not in path.name
    }


@pytest.fixture
def used(sqlite_fleet):
    """A fleet with some hosts in the file, whose last pages are a long snapshot's, and some only in the log."""
    for number in range(3):
        sqlite_fleet.report(f"old-{number}", snapshot(f"12.{number}", environment={"CUDA_PATH": "/x" * 2000}))
    sqlite_fleet.restart()
    sqlite_fleet.report("new-0", snapshot("12.0", environment={"CUDA_PATH": "/x" * 2000}))
    sqlite_fleet.report("new-1", snapshot("12.1", environment={"CUDA_PATH": "/x" * 2000}))
    return sqlite_fleet


@pytest.mark.parametrize(("end", "suffix"), [("stop", ""), ("kill", ""), ("kill", "-wal")])
def test_each_length_gives_all_or_an_error_and_changes_nothing(used, box, end, suffix):
    getattr(used.daemon, end)()
    whole, trial = Path(used.database).parent, box.folder / "trial"
    expected = rows(shutil.copytree(whole, box.folder / "expected") / "fleet.sqlite")
    size = Path(used.database + suffix).stat().st_size
    edges = range(LOG_HEADER, size, FRAME * (size // FRAME // 15 + 1)) if suffix else range(0, size, 2 * PAGE)
    lengths = {0, 1, 31, 99, 100, 2000, size - PAGE, size - 1000, size - 1, size, *edges}
    accepted = set()
    for length in sorted(lengths):
        shutil.rmtree(trial, ignore_errors=True)
        database = shutil.copytree(whole, trial) / "fleet.sqlite"
        os.truncate(f"{database}{suffix}", length)
        before = contents(trial)
        result = subprocess.run(
            [SYCLCHECKD, "--database", database, "tokens"], env=box.env, capture_output=True, text=True
        )
        if result.returncode == 0:
            assert rows(database) == expected, length
            accepted.add(length)
        else:
            assert (result.returncode, contents(trial) == before) == (2, True), length
            assert f"cannot use {database}: " in result.stderr
            assert "restore a backup" in result.stderr
    assert size in accepted


def test_the_operator_may_go_on_without_the_lost_commits(used, box):
    used.daemon.kill()
    os.truncate(f"{used.database}-wal", 0)
    assert f"remove {used.database}-mark" in refused_start(box, "--database", used.database)
    Path(f"{used.database}-mark").unlink()
    assert names(used.start().get("hosts")) == ["old-0", "old-1", "old-2"]
    assert used.daemon.stop() == 0
    assert list(contents(Path(used.database).parent)) == ["fleet.sqlite"]


@pytest.mark.parametrize("suffix", ["", "-wal"])
def test_a_running_daemon_acknowledges_nothing_more_until_a_backup_is_restored(used, box, suffix):
    used.errand("backup", "backup.sqlite")
    os.truncate(used.database + suffix, 2 * PAGE)
    used.post("later").problem(503)
    assert re.search("cut short|malformed", used.ask("/healthz").json["problem"])
    for log in ("-wal", "-shm"):
        Path(used.database + log).unlink()
    (box.work / "backup.sqlite").rename(used.database)
    wait_for(lambda: used.ask("/v1/hosts").status == 200)
    assert names(used.get("hosts")) == ["new-0", "new-1", "old-0", "old-1", "old-2"]
