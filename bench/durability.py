"""Counts the acknowledged reports that are lost when daemons are killed and the database crashes."""

import asyncio
import itertools
import random
import shutil
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack

from figures import Figure, Goal
from postgres import PROGRAMS, Postgres
from servers import Server, get, nginx, syclcheckd
from setting import Setting
from simulator import report, report_ending, send_reports, snapshots, statuses_of_hosts

PROXY = "proxy_pass http://daemons; proxy_set_header Host $http_host;"


def lost_during(title: str, setting: Setting, port: int, daemon: Server, mischief: Callable[[], None]) -> Figure:
    """Each report to `port` is of a new host, so the list of hosts that `daemon` then gives shows what was kept."""
    endings = [report_ending(snapshot) for snapshot in snapshots(setting, 5)]
    outcomes: dict[str, bool] = {}
    finished = threading.Event()
    hosts = itertools.takewhile(lambda _: not finished.is_set(), itertools.count())
    reports = (report(host, endings[host % len(endings)]) for host in hosts)
    sending = send_reports(port, reports, setting.times(8), outcomes.__setitem__)
    sender = threading.Thread(target=asyncio.run, args=(sending,))
    sender.start()
    try:
        mischief()
    finally:
        finished.set()
        sender.join()
    acknowledged = {name for name, outcome in outcomes.items() if outcome}
    if len(acknowledged) in (0, len(outcomes)):
        raise OSError(f"{len(acknowledged)} of {len(outcomes)} reports passed, but some must pass and some fail")
    lost = acknowledged - statuses_of_hosts(daemon.port).keys()
    return Figure(f"{title}, {len(acknowledged):,} acknowledged", len(lost), "lost", goal=Goal(0))


def on_sqlite(setting: Setting, kills: int) -> Figure:
    draw = random.Random(1)
    with syclcheckd() as daemon:

        def mischief() -> None:
            for _ in range(kills):
                get(daemon.port, "/v1/hosts?limit=0")  # It has loaded the fleet.
                time.sleep(draw.uniform(0.03, 0.2))
                daemon.kill()
                daemon.start()

        return lost_during(f"SQLite, {kills} kills", setting, daemon.port, daemon, mischief)


def on_postgres(setting: Setting, crashes: int) -> Figure:
    if not PROGRAMS:
        raise FileNotFoundError("it needs Debian's postgresql")
    with ExitStack() as stack:
        postgres = Postgres()
        stack.callback(shutil.rmtree, postgres.folder)
        stack.callback(postgres.stop)
        url = postgres.new_database()
        daemons = [stack.enter_context(syclcheckd(f"--database={url}")) for _ in range(2)]
        servers = " ".join(f"server 127.0.0.1:{daemon.port} fail_timeout=1s;" for daemon in daemons)
        port = stack.enter_context(nginx(PROXY, f"upstream daemons {{ {servers} }}"))

        def mischief() -> None:
            for daemon in itertools.islice(itertools.cycle(daemons), crashes):
                time.sleep(1.5)
                daemon.kill()
                time.sleep(1)
                postgres.stop()
                postgres.start()
                daemon.start()

        lost = lost_during(f"PostgreSQL, {crashes} crashes", setting, port, daemons[(crashes - 1) % 2], mischief)
    return lost


def durability(setting: Setting) -> Iterator[Figure]:
    """8 senders of new hosts, to SQLite through 100 kills, and to two daemons behind nginx while PostgreSQL crashes."""
    yield on_sqlite(setting, min(100, setting.times(100, least=10)))
    yield on_postgres(setting, min(6, setting.times(6)))
