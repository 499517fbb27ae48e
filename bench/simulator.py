"""A simulated fleet for the benchmarks: a real snapshot of this machine, given made-up GPUs, drivers and kernels."""

import asyncio
import csv
import json
import os
import subprocess
from collections.abc import Callable, Iterator
from typing import Any

from servers import get
from setting import SYCLCHECK, Setting

COMMAND = ["icpx", "-fsycl", "-fsycl-targets=nvidia_gpu_sm_80", "a.cpp"]
DRIVERS = [
    "525.147.05",
    "535.183.01",
    "545.29.06",
    "550.127.05",
    "555.58.02",
    "560.35.03",
    "565.77",
    "570.86.10",
    "575.57.08",
    "580.65.06",
]
ARCHS = ["sm_80", "sm_90", "sm_70"]
# Configurations whose numbers are this far apart differ only in their kernel.
KINDS = len(DRIVERS) * len(ARCHS)


def facts(**values: object) -> dict[str, Any]:
    return {name.replace("_", ".", 1): {"value": value, "origin": "simulated"} for name, value in values.items()}


def snapshots(setting: Setting, configurations: int) -> Iterator[str]:
    """As JSON, without the host's name."""
    environment = {"PATH": f"{setting.real_lab}/icpx-2025.3.2/bin:/usr/bin:/bin"}
    probe = [SYCLCHECK, "probe", "--timeout=60", "--", *COMMAND]
    snapshot = json.loads(subprocess.check_output(probe, env=environment))
    # A node has a toolkit or two, and not the lab's dozen.
    snapshot["cuda"] = [one for one in snapshot["cuda"] if one["cuda.version"]["value"].startswith("12.4")][:1]
    if not snapshot["cuda"]:
        raise FileNotFoundError(f"{setting.real_lab} has no icpx with CUDA 12.4 beside it")
    snapshot["cuda"][0].update(facts(cuda_is_default=True))
    snapshot["gcc"] = snapshot["gcc"][:2]
    snapshot["dry_runs"] = {key: run for key, run in snapshot["dry_runs"].items() if "sm_80" not in key}
    for compiler in snapshot["compilers"]:
        compiler.update(facts(runtime_backends=["cuda", "opencl"]))
    del snapshot["host"]
    for number in range(configurations):
        kernel, kind = divmod(number, KINDS)
        arch, driver = ARCHS[kind // len(DRIVERS)], DRIVERS[kind % len(DRIVERS)]
        snapshot["system"].update(facts(system_kernel=f"6.1.{kernel}"))
        snapshot["drivers"].update(facts(nvidia_present=True, nvidia_error="0", nvidia_driver=driver))
        snapshot["devices"] = [
            facts(device_vendor="nvidia", device_name="A GPU", device_arch=arch, device_backends=["cuda"])
        ]
        yield json.dumps(snapshot, separators=(",", ":"))


def report_ending(snapshot: str) -> bytes:
    """All of a report that follows the host's name."""
    return f'",{snapshot[1:]},"commands":{json.dumps([COMMAND])}}}'.encode()


def report(host: int, ending: bytes) -> tuple[str, bytes]:
    name, labels = f"node-{host}", f'{{"rack":"r{host % 500}","team":"t{host % 7}"}}'
    start = f'{{"id":"{os.urandom(8).hex()}","host":"{name}","labels":{labels},"snapshot":{{"host":"{name}'
    return name, start.encode() + ending


def statuses_of_hosts(port: int) -> dict[str, str]:
    rows = csv.DictReader(get(port, "/v1/hosts?format=csv").decode().splitlines())
    return {row["host"]: row["status"] for row in rows}


async def send_reports(
    port: int, reports: Iterator[tuple[str, bytes]], connections: int, done: Callable[[str, bool], None]
) -> None:
    """Tells `done` of each report whether it was acknowledged. A connection that breaks is made again."""

    async def converse() -> None:
        streams = None
        for name, body in reports:
            try:
                streams = streams or await asyncio.open_connection("127.0.0.1", port)
                reader, writer = streams
                writer.write(
                    b"POST /v1/reports HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)
                )
                head = await reader.readuntil(b"\r\n\r\n")
                await reader.readexactly(int(head.partition(b"Content-Length: ")[2].partition(b"\r")[0]))
                acknowledged = head.startswith(b"HTTP/1.1 200")
            except (OSError, EOFError):
                acknowledged = False
            done(name, acknowledged)
            if not acknowledged:
                if streams:
                    streams[1].close()
                streams = None
                await asyncio.sleep(0.02)

    await asyncio.gather(*(converse() for _ in range(connections)))
