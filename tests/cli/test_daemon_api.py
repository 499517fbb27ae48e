"""The daemon's routes, and that it says what the CLI says."""

import json
import re
import shlex
from urllib.parse import urlencode

import jsonschema
import pytest
from sandbox import NVPTX, rules_of, selected, settle

BROKEN = f"icpx {NVPTX} a.cpp"
WHAT_IF = {"compiler": "icpx@2025.3.2", "cuda": "13.0"}


@pytest.mark.parametrize(
    "command",
    [
        "",
        BROKEN,
        f"ccache {BROKEN} -c -O3 -Iinclude -DX=1",
        f"{BROKEN} --cuda-path={{root}}/usr/local/cuda-12.4 -Xsycl-target-backend --cuda-gpu-arch=sm_80",
        "{root}/usr/bin/icpx -fsycl -fsycl-targets=spir64_gen -Xs '-device pvc' a.cpp",
        "CUDA_VISIBLE_DEVICES=1 icpx -fsycl a.cpp",
        "icpx",
    ],
)
def test_the_verdict_is_the_clis(box, daemon, command):
    box.cuda("usr/local/cuda-12.4", "12.4.131")
    box.nvptx_machine()
    box.icpx(more='"clang" "-cc1" "-resource-dir" "/lib/clang/21" "-std=c++17"\n')
    command = command.format(root=box.root)
    assert daemon.verdict(command) == box.verdict(f"-- {command}" if command else "")


def test_get_put_and_post_agree_with_the_cli_on_a_what_if(box, daemon):
    expected = box.what_if("compiler=icpx@2025.3.2 cuda=13.0 device=sm_80 device=sm_90", BROKEN, "--for onednn@3.9")
    body = {
        "argv": shlex.split(BROKEN),
        "assume": {**WHAT_IF, "device": ["sm_80", "sm_90"]},
        "probe": False,
        "for": "onednn@3.9",
    }
    assume = ["compiler=icpx@2025.3.2", "cuda=13.0", "device=sm_80", "device=sm_90"]
    query = urlencode({"command": BROKEN, "assume": assume, "probe": "false", "for": "onednn@3.9"}, doseq=True)
    assert expected["status"] == "incompatible"
    for answer in (
        daemon.ask("/v1/verdict", body),
        daemon.ask("/v1/verdict", body, "PUT"),
        daemon.ask(f"/v1/verdict?{query}"),
    ):
        assert (answer.status, answer.json) == (200, expected)
    assert daemon.metric("syclcheck_probes_total") == 0


def test_a_snapshot_stands_for_the_daemons_machine(box, daemon):
    icpx = box.nvptx_machine()
    snapshot = box.snapshot()
    box.nvptx_machine("12.4.131")
    calls = box.calls(icpx)
    assert rules_of(daemon.verdict(BROKEN, snapshot=snapshot)) == ["cuda-arch-removed"]
    assert box.calls(icpx) == calls
    assert daemon.verdict(BROKEN)["status"] == "compatible"
    assert daemon.ask("/v1/environment").json == box.snapshot()


def test_the_callers_path_selects_among_what_the_daemon_found(box, start):
    box.nvptx_machine()
    older = box.cuda("opt/lab/cuda-12", "12.4.131")
    box.tool(box.root / "opt/lab/old/bin/icpx", "Intel(R) oneAPI DPC++/C++ Compiler 2024.2.1 (2024.2.1.20240711)\n")
    (box.work / "link").symlink_to(older)
    daemon = start("--search", box.root / "opt/lab")
    facts = selected(daemon.verdict(BROKEN, env={"PATH": f"/missing:{box.root}/opt/lab/old/bin:{older}/bin"}))
    assert (facts["compiler.version"], facts["cuda.version"]) == ("2024.2.1", "12.4.131")
    assert selected(daemon.verdict(f"{BROKEN} --cuda-path=link", directory=str(box.work)))["cuda.version"] == "12.4.131"
    assert str(box.work) not in " ".join(box.calls(box.bin / "icpx"))


def test_a_request_brings_its_own_files_and_link(daemon):
    described = {"assume": WHAT_IF, "probe": False, "directory": "/src"}
    assert daemon.verdict("icpx @flags.rsp a.cpp", **described)["status"] == "unknown"
    verdict = daemon.verdict("icpx @flags.rsp a.cpp", files={"/src/flags.rsp": f"\ufeff{NVPTX}\r\n"}, **described)
    assert rules_of(verdict) == ["cuda-arch-removed"]
    split_build = daemon.verdict("icpx -fsycl -c a.cpp", link="icpx a.o -o a", **described)
    assert "link-without-sycl-runtime" in rules_of(split_build)


def test_a_transcript_is_judged_without_the_daemons_machine(box, daemon):
    icpx = box.nvptx_machine("12.4.131")
    dry_run = """Intel(R) oneAPI DPC++/C++ Compiler 2025.3.2 (2025.3.2.20260112)
Selected GCC installation: /far/lib/gcc/x86_64-linux-gnu/13
Found CUDA installation: /far/cuda, version
 "/far/clang" "-cc1" "-triple" "nvptx64-nvidia-cuda" "-fsycl-is-device" "-target-cpu" "sm_50"
 "/far/cuda/bin/ptxas" "--gpu-name" "sm_50"
""".replace("version\n", "version unknown\n")
    transcript = [
        {"argv": f"icpx -### -v {NVPTX} empty.cpp", "output": dry_run},
        {"argv": ["/far/cuda/bin/ptxas", "--version"], "output": "Cuda compilation tools, release 13.1, V13.1.115\n"},
    ]
    for newline in ("\n", "\r\n"):
        saved = [{**entry, "output": entry["output"].replace("\n", newline)} for entry in transcript]
        verdict = daemon.verdict(BROKEN, transcript=saved)
        assert rules_of(verdict) == ["cuda-arch-removed"]
        assert (selected(verdict)["gcc.version"], selected(verdict)["cuda.version"]) == ("13", "13.1.115")
    assert daemon.verdict(BROKEN, transcript=transcript[:1])["build"] == "unknown"
    assert box.calls(icpx) == []


@pytest.mark.parametrize(
    ("body", "field", "words"),
    [
        ("{", "body", "not valid JSON"),
        ("", "body", "empty"),
        ("[]", "body", "JSON object"),
        (b'{"for": "\xff"}', "body", "UTF-8"),
        ("[" * 100000, "body", "deeper than 32"),
        ("[" + "0," * 1000000 + "0]", "body", "1,000,000 values"),
        ({"asume": {}}, "asume", "Did you mean 'assume'"),
        ({"argv": 1}, "argv", "must be a list"),
        ({"argv": ["icpx", 2]}, "argv[1]", "must be a string"),
        ({"argv": ["icpx", "a\0b"]}, "argv[1]", "NUL"),
        ({"argv": ["env"]}, "argv", "no compiler"),
        ({"argv": ["icpx"], "command": "icpx"}, "command", "does not go with argv"),
        ({"link": "icpx a.o"}, "link", "needs argv"),
        ({"env": {"PATH": 1}}, "env.PATH", "must be a string"),
        ({"env": {"PATH": "a:" * 2000}}, "env.PATH", "1000 folders"),
        ({"assume": {"cdua": "12"}}, "assume.cdua", "Did you mean 'cuda'"),
        ({"assume": {"cuda": "twelve"}}, "assume.cuda", "not a version"),
        ({"assume": {"cuda": 12.10}}, "assume.cuda", "must be a string"),
        ({"probe": "no"}, "probe", "true or false"),
        ({"for": "onedn@3.9"}, "for", "Did you mean 'onednn'"),
        ({"ignore": ["cuda-arch-remove"]}, "ignore", "Did you mean 'cuda-arch-removed'"),
        ({"waive": [{"rule": "cuda-arch-removed"}]}, "waive[0].reason", "missing"),
        ({"snapshot": {}}, "snapshot", "must be a snapshot"),
        (
            {"snapshot": {"schema_version": 1, "system": {"os.name": {"value": 1}}}},
            "snapshot.system.os.name.value",
            "string",
        ),
        ({"compile_commands": [{}]}, "compile_commands", "neither"),
        ({"jobs": [{}]}, "jobs[0].command.program", "missing"),
        ({"files": {".syclcheck.toml": "["}}, "files./.syclcheck.toml", ".syclcheck.toml:1"),
        (
            {"argv": ["clang", "a.cu", "--offload-arch=" + ",".join(f"sm_{n}" for n in range(300))], "probe": False},
            "argv",
            "256",
        ),
        ({"argv": ["clang", "--offload-arch=" + "a," * 20000], "probe": False}, "argv", "32 KiB"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_body_gets_a_problem_that_names_the_field(daemon, body, field, words):
    problem = daemon.ask("/v1/verdict", body).problem(400)
    assert problem["field"] == field
    assert words in problem["detail"]


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ("comand=x", "comand"),
        ("probe=maybe", "probe"),
        ("env=PATH", "env"),
        ("for=a&for=b", "for"),
        ("command=%zz", "query"),
        ("assume=cuda", "assume[0]"),
        ("format=xml", "format"),
        ("command=", "command"),
    ],
)
def test_a_bad_query_gets_one_too(daemon, query, field):
    assert daemon.ask(f"/v1/verdict?{query}").problem(400)["field"] == field
    for_cmake = daemon.ask(f"/v1/verdict?{query}&always_200=true")
    assert (for_cmake.status, for_cmake.json["status"]) == (200, 400)


def test_a_body_as_an_editor_saves_it(daemon):
    body = {
        "argv": shlex.split(BROKEN),
        "assume": {"Compiler": "ICPX@2025.3.2", "CUDA": 13},
        "probe": False,
        "for": None,
    }
    saved = b"\xef\xbb\xbf" + json.dumps(body, indent=1).replace("\n", "\r\n").encode() + b"\r\n\r\n"
    assert rules_of(daemon.ask("/v1/verdict", saved).json) == ["cuda-arch-removed"]


def test_the_api_document_matches_the_routes(daemon):
    api = daemon.ask("/openapi.json").json

    def resolved(node):
        for part in node["$ref"].split("/")[1:] if "$ref" in node else []:
            node = api[part] if part == "components" else node[part]
        return node

    def check(document, schema):
        jsonschema.Draft7Validator({"allOf": [schema], "components": api["components"]}).validate(document)

    assert all(resolved({"$ref": ref}) for ref in re.findall(r'"\$ref": "([^"]*)"', json.dumps(api)))
    admin, made = {}, {}
    for path, item in api["paths"].items():
        methods = {method.upper() for method in item if method != "parameters"}
        refusal = daemon.ask(path, method="PATCH")
        check(refusal.problem(405), api["components"]["schemas"]["problem"])
        assert set(refusal.headers["Allow"].split(", ")) == methods | ({"HEAD"} if "GET" in methods else set())
        for method in sorted(methods, key=["GET", "POST", "PUT", "DELETE"].index):
            operation = item[method.lower()]
            parameters = [resolved(parameter) for parameter in operation.get("parameters", [])]
            examples = {parameter["name"]: parameter["example"] for parameter in parameters}
            if admin:
                examples["id"] = made["id"]
            query = {parameter["name"]: parameter["example"] for parameter in parameters if parameter["in"] == "query"}
            target = f"{path.format(**examples)}?{urlencode(query, doseq=True)}"
            [body] = resolved(operation["requestBody"])["content"].values() if "requestBody" in operation else [None]
            if body:
                check(body["example"], body["schema"])
            answer = daemon.ask(target, body and body["example"], method, **admin)
            if answer.status == 201:
                made = answer.json
                admin = {"Authorization": f"Bearer {made['token']}"}
            content = resolved(operation["responses"][str(answer.status)])["content"][answer.headers.get_content_type()]
            if "schema" in content:
                check(answer.json, content["schema"])
    for field in api["components"]["schemas"]["request"]["properties"]:
        assert (
            daemon.ask("/v1/verdict", {field: 1.5}).problem(400)["detail"].startswith(f"{field} must be")
            or field == "link"
        )
    daemon.ask("/v1/nothing").problem(404)


def test_rules_and_head(box, daemon):
    assert daemon.ask("/v1/rules").json == json.loads(box.run("rules --format json").stdout)
    assert "'cuda-arch-removed'" in daemon.ask("/v1/rules/cuda-arch-remove").problem(404)["detail"]
    head = daemon.ask("/healthz", method="HEAD")
    assert (head.text, int(head.headers["Content-Length"])) == ("", len(daemon.ask("/healthz").text))


def test_metrics_and_the_log_count_what_happened(box, start):
    box.nvptx_machine()
    settle()
    daemon = start("--log-level", "debug")
    for _ in range(3):
        daemon.verdict(BROKEN)
    daemon.ask('/secret"path')
    assert daemon.metric('syclcheck_verdicts_total{status="incompatible"}') == 3
    assert daemon.metric("syclcheck_verdict_cache_hits_total") == 2
    assert daemon.metric('syclcheck_http_requests_total{route="other",code="404"}') == 1
    assert daemon.metric('syclcheck_http_request_duration_seconds_bucket{le="+Inf"}') == 7
    for line in daemon.ask("/metrics").text.splitlines():
        assert re.fullmatch(r'# (HELP|TYPE) \w+ .+|\w+(\{(\w+="[^"]*",?)+\})? [\d.]+', line)
    first = daemon.logged("request")[0]
    assert (first["level"], first["method"], first["route"], first["status"]) == ("debug", "POST", "/v1/verdict", 200)


def test_a_request_may_name_its_version(daemon):
    assert daemon.ask("/v1/verdict", {"schema_version": 1, "probe": False, "argv": ["g++", "a.cpp"]}).status == 200
    assert "newer syclcheck" in daemon.ask("/v1/verdict", {"schema_version": 2, "new": 1}).problem(400)["detail"]
