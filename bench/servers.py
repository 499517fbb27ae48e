"""syclcheckd and nginx on loopback."""

import http.client
import re
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Self

from figures import expect
from setting import SYCLCHECKD

NGINX = """daemon off; worker_processes auto; pid nginx.pid; error_log error.log; events {{ worker_connections 4096; }}
worker_rlimit_nofile 8192;
http {{
  access_log off; keepalive_requests 100000000; open_file_cache max=10; default_type application/json;
  client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
  client_body_buffer_size 1m; {upstream}
  server {{ listen 127.0.0.1:{port}; location / {{ {location} }} }}
}}
"""


def get(port: int, path: str, body: str | None = None) -> bytes:
    """With a body, it is a POST."""
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=600)) as connection:
        connection.request("GET" if body is None else "POST", path, body)
        answer = connection.getresponse()
        content = answer.read()
    expect(f"the status of {path}, with {content[:200]!r}", answer.status, 200)
    return content


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as unused:
        return int(unused.getsockname()[1])


class Server:
    """Runs for the length of a `with`."""

    def __init__(self, argv: list[str], port: int) -> None:
        self.argv, self.port = argv, port

    def start(self) -> None:
        with Path("servers.log").open("w") as log:
            self.process = subprocess.Popen(self.argv, stderr=log)
        while self.process.poll() is None:
            with socket.socket() as trial:
                if trial.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.01)
        raise OSError(f"{self.argv[0]} has ended: {Path('servers.log').read_text()}")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def megabytes(self, field: str) -> float:
        return int(re.findall(rf"{field}:\s+(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[0]) / 1024

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.wait()


def syclcheckd(*options: str) -> Server:
    port = free_port()
    return Server([SYCLCHECKD, f"--listen=127.0.0.1:{port}", "--log-level=warning", *options], port)


@contextmanager
def nginx(location: str, upstream: str = "", file: bytes = b"") -> Iterator[int]:
    """Yields its port. `file` is at v1/verdict in its folder, which its workers can read as another user."""
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        Path(folder, "v1").mkdir()
        Path(folder, "v1/verdict").write_bytes(file)
        Path(folder, "nginx.conf").write_text(NGINX.format(port=port, location=location, upstream=upstream))
        with Server(["nginx", "-p", folder, "-e", "stderr", "-c", "nginx.conf"], port):
            yield port
