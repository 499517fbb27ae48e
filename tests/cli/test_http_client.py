"""What the CLI makes of the answers that other servers than ours give."""

import os
import socket
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

OK = b"HTTP/1.1 200 OK\r\n"
BODY = b"Content-Length: 2\r\n\r\n{}"
# What `rules update --sha256 00` says of a whole "{}".
RECEIVED = "44136fa355b3678a"


def update(box, url, **env):
    result = box.run(f"rules update {url} --sha256 00", **env)
    assert result.returncode == 2
    return result.stderr


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + OK + BODY, RECEIVED),
        (OK + b"Content-Security-Policy: " + b"x" * 20000 + b"\r\n" + BODY, RECEIVED),
        (OK + b"\r\n{}", RECEIVED),
        (OK + b"Content-Length: 3\r\n\r\n{}", "truncated"),
        (OK + b"Content-Length: 9000000000000\r\n\r\n{}", "256 MiB"),
        (b"HTTP/1.1 304 Not Modified\r\n\r\n", "status 304"),
    ],
    ids=["interim", "long head", "no length", "cut short", "too long", "no location"],
)
def test_an_answer_over_tls_without_close_notify(box, certificate, answer, expected):
    pem, options = certificate
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem, options[-1])
    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor() as pool:
        server.settimeout(20)
        said = pool.submit(update, box, f"https://127.0.0.1:{server.getsockname()[1]}/k", SSL_CERT_FILE=str(pem))
        with context.wrap_socket(server.accept()[0], server_side=True) as stream:
            stream.recv(65536)
            stream.sendall(answer)
        assert expected in said.result()


@pytest.mark.parametrize("location", ["k?v=1", "?v=1", "/files/k?v=1#top", "//{}/files/k?v=1", "http://{}/files/k?v=1"])
def test_a_redirection_may_be_relative(box, web_server, location):
    moved = {"Location": location.format(web_server.url.removeprefix("http://"))}
    web_server.replies = {"/files/k?from=a/b": (302, moved, b""), "/files/k?v=1": (200, {}, b"{}")}
    assert RECEIVED in update(box, f"{web_server.url}/files/k?from=a/b")


@pytest.mark.skipif("SYCLCHECK_SANITIZED" in os.environ, reason="a sanitizer must be the first library")
def test_the_deadline_holds_for_a_name_server_that_never_answers(box):
    source = box.write("deaf.cpp", '#include <unistd.h>\nextern "C" int getaddrinfo() { return pause(); }\n')
    subprocess.run(["c++", "-shared", "-fPIC", source, "-o", box.work / "deaf.so"], check=True)
    result = box.run("report --server http://localhost:1 --timeout 1", LD_PRELOAD=str(box.work / "deaf.so"))
    assert "not resolved within" in result.stderr
