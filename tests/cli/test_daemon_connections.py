"""HTTP as clients really speak it, and clients that are slow, large or gone."""

import re
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from running_daemon import wait_for

HEALTH = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"
POST = b"POST /v1/verdict HTTP/1.1\r\nHost: localhost\r\n"
CHUNKED = POST + b"Transfer-Encoding: chunked\r\n\r\n"
BODY = b'{"probe": false}'


def statuses(connection):
    """The status of each answer, up to the end of the connection."""
    return [int(code) for code in re.findall(rb"HTTP/1\.[01] (\d+)", connection.makefile("rb").read())]


@pytest.mark.parametrize(
    ("request_bytes", "expected"),
    [
        (HEALTH * 3 + HEALTH.replace(b"1.1", b"1.0"), [200] * 4),
        (CHUNKED + b"10\r\n" + BODY + b"\r\n0\r\n\r\n" + HEALTH.replace(b"1.1", b"1.0"), [200, 200]),
        (b"\x16\x03\x01 not HTTP\r\n\r\n", [400]),
        (b"GET /healthz HTTP/1.0\r\n\r\n", [400]),
        (POST + b"Content-Length: many\r\n\r\n", [400]),
        (POST + b"Content-Length: 16777217\r\n\r\n", [413]),
        (POST + b"Content-Length: 17000000\r\n\r\n" + b" " * 17000000, [413]),
        (CHUNKED + (b"100000\r\n" + b" " * 0x100000 + b"\r\n") * 17, [413]),
        (CHUNKED + b"1;" + b"x" * 200000, [431]),
        (POST + b"X: " + b"x" * 70000 + b"\r\n\r\n", [431]),
        (POST + b"X: x\r\n" * 20000 + b"\r\n", [431]),
        (b"GET /v1/verdict?command=" + b"x" * 70000, [431]),
        (POST + b"Transfer-Encoding: gzip\r\n\r\n" + HEALTH, [400]),
        # Each read of 4,096 bytes ends with a line.
        ((POST + b"X: ").ljust(4092, b"x") + b"\r\nX:" + (b"x" * 4092 + b"\r\nX:") * 20 + b"\r\n\r\n", [431]),
        # The body of a refused request is not taken for the next request.
        (b"POST /healthz HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % len(HEALTH) + HEALTH, [405]),
    ],
    ids=lambda value: str(value)[:70],
)
def test_what_arrives_on_the_wire(daemon, request_bytes, expected):
    with daemon.connect() as connection:
        connection.sendall(request_bytes)
        assert statuses(connection) == expected
    assert daemon.ask("/healthz").status == 200


def test_a_client_that_waits_for_100_continue(daemon):
    with daemon.connect() as connection:
        connection.sendall(POST + b"Expect: 100-continue\r\nConnection: close\r\nContent-Length: 16\r\n\r\n")
        assert connection.recv(100).startswith(b"HTTP/1.1 100")
        connection.sendall(BODY)
        assert statuses(connection) == [200]


def test_over_tls_an_answer_ends_with_close_notify(start, certificate):
    pem, options = certificate
    daemon = start(*options, "--transfer-seconds", "2")
    context = ssl.create_default_context(cafile=pem)
    context.options &= ~getattr(ssl, "OP_IGNORE_UNEXPECTED_EOF", 0)
    too_large = POST + b"Content-Length: 17000000\r\n\r\n" + b" " * 1000000
    for request_bytes, status in ((HEALTH.replace(b"1.1", b"1.0"), 200), (too_large, 413), (POST, 408)):
        with context.wrap_socket(daemon.connect(), server_hostname="127.0.0.1", suppress_ragged_eofs=False) as stream:
            stream.sendall(request_bytes)
            assert statuses(stream) == [status]


def test_slow_idle_and_vanished_clients_are_dropped(start):
    daemon = start("--idle-seconds", "1", "--transfer-seconds", "1")
    with (
        daemon.connect() as idle,
        daemon.connect() as slow_head,
        daemon.connect() as slow_body,
        daemon.connect() as deaf,
    ):
        slow_head.sendall(POST)
        slow_body.sendall(POST + b"Content-Length: 16\r\n\r\n{")
        deaf.sendall(HEALTH.replace(b"/healthz", b"/v1/rules") * 200)
        for _ in range(50):
            with daemon.connect() as vanishing:
                vanishing.sendall(POST + b"Content-Length: 2\r\n\r\n{}")
        assert [statuses(connection) for connection in (idle, slow_head, slow_body)] == [[], [408], [408]]
        wait_for(lambda: daemon.metric("syclcheck_connections") == 1)


def test_idle_connections_cannot_shut_others_out(start):
    daemon = start("--max-connections", "8")
    with ExitStack() as stack:
        idle = [stack.enter_context(daemon.connect()) for _ in range(30)]
        assert daemon.metric("syclcheck_connections") == 8
        assert statuses(idle[0]) == []


def test_large_bodies_share_one_budget(start):
    daemon = start("--max-body-bytes", "1000000")
    large = POST + b"Connection: close\r\nContent-Length: 1000000\r\n\r\n" + BODY + b" " * 999983
    with ExitStack() as stack:
        connections = [stack.enter_context(daemon.connect()) for _ in range(6)]
        for connection in connections:
            connection.sendall(large)
        wait_for(lambda: 'code="503"' in daemon.ask("/metrics").text)
        assert daemon.ask("/v1/verdict", BODY).status == 200
    wait_for(lambda: daemon.metric("syclcheck_connections") == 1)
    assert daemon.ask("/v1/verdict", BODY + b" " * 999000).status == 200


def test_a_request_in_progress_is_answered_before_it_stops(box, daemon):
    box.script(
        box.bin / "clang++", f": >{box.work}/asked; until [ -e {box.work}/go ]; do :; done; echo clang version 17.0.0"
    )
    with ThreadPoolExecutor() as pool:
        request = pool.submit(daemon.verdict, "clang++ a.cpp")
        wait_for((box.work / "asked").exists)
        daemon.process.terminate()
        wait_for(lambda: daemon.logged("stopping"))
        box.write("go")
        assert request.result()["status"] == "compatible"
