"""Each way to install syclcheck, used from outside the checkout. Nothing here compiles syclcheck again."""

import os
import pty
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from cmake_project import flat
from sandbox import BUILD, NVPTX, ROOT, SYCLCHECK
from test_cmake import CURE, SYCL, VERIFY, assert_passes, assert_stops, make_project

PROGRAMS = ("syclcheck", "syclcheckd")


def output_of(*argv, **options):
    return subprocess.run(argv, check=True, stdout=subprocess.PIPE, text=True, timeout=300, **options).stdout


def assert_whole(box, prefix, final_prefix):
    """The installation in `prefix` gives verdicts, and its units name the daemon where it will finally lie."""
    project = make_project(box, shutil.which("cmake"))
    project.source = prefix / "share/doc/syclcheck/cmake/example"
    assert_stops(project.configure(f"-DCMAKE_PREFIX_PATH={prefix}"))
    assert f"={prefix}/bin/syclcheck\n" in (project.build_folder / "CMakeCache.txt").read_text()
    assert (
        "operator"
        in box.execute(
            f"sh -c '\"$0\" new-token operator --role admin && \"$0\" tokens' '{prefix}/bin/syclcheckd'"
        ).stdout
    )
    for kind in ("system", "user"):
        unit = (prefix / f"lib/systemd/{kind}/syclcheckd.service").read_text()
        assert f'ExecStart="{final_prefix}/bin/syclcheckd"' in unit
    assert sorted(os.listdir(prefix / "share/syclcheck/schemas")) == sorted(os.listdir(ROOT / "schemas"))


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs dpkg-dev")
@pytest.mark.skipif("SYCLCHECK_SANITIZED" in os.environ, reason="programs with sanitizers are large, and not shipped")
@pytest.mark.parametrize("generator", ["DEB", "TGZ"])
def test_a_package_works_wherever_it_is_unpacked(box, generator):
    options = ["-G", generator, "-B", box.work, "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=none"]
    output_of("cpack", "--config", BUILD / "CPackConfig.cmake", *options, umask=0o077)
    [package] = box.work.glob("syclcheck*")
    prefix = box.write("un packed/x").parent
    if generator == "DEB":
        assert re.fullmatch(r"libc6 \(>= [\d.]+\)\n", output_of("dpkg-deb", "--field", package, "Depends"))
        output_of("dpkg-deb", "--extract", package, prefix)
        listing = output_of("dpkg-deb", "--contents", package)
        assert re.search(r"^-rwxr-xr-x root/root .*/usr/bin/syclcheck$", listing, re.MULTILINE)
        assert "usr/share/zsh/vendor-completions/_syclcheck\n" in listing
        assert_whole(box, prefix / "usr", "/usr")
    else:
        listing = output_of("tar", "-xvvf", package, "--strip-components=1", "-C", prefix)
        assert_whole(box, prefix, "/usr/local")
    assert {line.split()[0] for line in listing.splitlines()} == {"drwxr-xr-x", "-rwxr-xr-x", "-rw-r--r--"}


def test_a_staged_installation_names_its_final_place(box):
    output_of("cmake", "--install", BUILD, "--prefix", "/opt/100% sycl", env={**os.environ, "DESTDIR": box.work})
    assert_whole(box, box.work / "opt/100% sycl", "/opt/100%% sycl")


@pytest.mark.skipif(not shutil.which("dpkg-query"), reason="the notices come from Debian's packages")
def test_the_libraries_notices_are_installed(installed):
    notices = (installed / "share/doc/syclcheck/third-party-notices.txt").read_text()
    sources = set(re.findall(r"^=+\n([\w.+-]+)=", notices, re.MULTILINE))
    assert sources >= {"elfutils", "openssl", "re2", "nlohmann-json3", "node-chart.js", "libzstd"}
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in notices


def test_the_installed_manual_holds_what_it_links_to(installed):
    for page in (installed / "share/doc/syclcheck").rglob("*.md"):
        for target in re.findall(r"\]\(([\w./-]+)[#)]", page.read_text()):
            is_source = re.match(r"(\.\./)?(bench|client|core|db|docker|scripts|tests|server/\w+)/", target)
            assert is_source or (page.parent / target).exists(), page


@pytest.mark.skipif(not shutil.which("groff"), reason="needs groff")
@pytest.mark.parametrize("program", PROGRAMS)
def test_a_man_page_has_every_subcommand_and_option(installed, program):
    source = output_of("zcat", installed / f"share/man/man1/{program}.1.gz")
    page = output_of("groff", "-man", "-ww", "-Tutf8", "-P-cbou", input=source, stderr=subprocess.STDOUT)
    assert "troff:" not in page
    usage = output_of(BUILD / "bin" / program, "--help")
    subcommands = re.findall(r"^  ([a-z]+) ", usage.partition("Subcommands:")[2].split("\n\n")[0], re.MULTILINE)
    assert ("explain" in subcommands) == (program == "syclcheck")
    for name in subcommands:
        assert re.search(rf"^   {program} {name}\b", page, re.MULTILINE)
        usage += output_of(BUILD / "bin" / program, name, "--help")
    assert set(re.findall(r"--[a-z][a-z-]+", usage)) == set(re.findall(r"--[a-z][a-z-]+", page))


# What is typed before the tab key, and its last word afterwards.
COMPLETIONS = {
    "syclcheck expl": "explain",
    "syclcheck --require-d": "--require-device",
    "syclcheck --format sar": "sarif",
    "syclcheck --format=sar": "--format=sarif",
    "syclcheck --assume nvidia-d": "nvidia-driver=",
    "syclcheck --snapshot bui": "build.log",
    "syclcheck explain bui": "build.log",
    "syclcheck --format json report --lab": "--label",
    "syclcheck explain --lab": "--lab",
    "syclcheck configure --emit pre": "preset",
    "syclcheck fleet what-": "what-if",
    "syclcheck rules upd": "update",
    "syclcheck fix -- icp": "icpx",
    "syclcheckd --tls-c": "--tls-certificate",
    "syclcheckd new-t": "new-token",
}
SHELL_SETUP = {
    "bash": ". /usr/share/bash-completion/bash_completion",
    "zsh": "fpath+=($XDG_DATA_DIRS/zsh/site-functions); autoload compinit; compinit -u -D",
}


def completed_in_a_terminal(box, shell):
    for program in PROGRAMS:
        box.script(box.bin / program, 'for last; do :; done; echo "$last" >>../completed')
    keyboard, terminal = pty.openpty()
    argv = ["setsid", "--wait", "--ctty", shell, "--norc" if shell == "bash" else "--no-rcs"]
    with subprocess.Popen(argv, stdin=terminal, stdout=terminal, stderr=terminal, cwd=box.work, env=box.env) as process:
        os.write(
            keyboard, f"{SHELL_SETUP[shell]}\n{''.join(line + chr(9) + chr(10) for line in COMPLETIONS)}exit\n".encode()
        )
        try:
            process.wait(60)
        finally:
            process.kill()
            os.close(keyboard)
            os.close(terminal)
    return (box.folder / "completed").read_text().splitlines()


def completed_by_fish(box):
    for program in PROGRAMS:
        box.script(box.bin / program, "")
    script = "for line in $argv; echo (complete -C $line)[1]; end"
    offers = output_of("fish", "-c", script, *COMPLETIONS, cwd=box.work, env=box.env).splitlines()
    return [offer.split("\t")[0] or line.split()[-1] for offer, line in zip(offers, COMPLETIONS, strict=True)]


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_a_real_shell_completes(box, installed, shell):
    if not shutil.which(shell) or not Path("/usr/share/bash-completion/bash_completion").exists():
        pytest.skip(f"needs {shell} and bash-completion")
    box.env.update(PATH=f"{box.bin}:/usr/bin:/bin", XDG_DATA_DIRS=str(installed / "share"), TERM="vt100")
    box.write("build.log")
    box.icpx()
    completed = completed_by_fish(box) if shell == "fish" else completed_in_a_terminal(box, shell)
    assert dict(zip(COMPLETIONS, completed, strict=True)) == COMPLETIONS


@pytest.fixture
def fetching(box):
    """A project that fetches a repository with our CMake files. The inner build writes down its compiler and flags."""
    if shutil.which("syclcheck", path="/usr/local/bin:/usr/bin:/bin"):
        pytest.skip("a syclcheck is installed, so none would be built")
    project = make_project(box, shutil.which("cmake"))
    repository = box.work / "repository"
    shutil.copytree(ROOT / "cmake", repository / "cmake")
    # The real file up to its first project(). After that, the program that is already built stands for the sources.
    head = re.match(r".*?^project\(.*?\n", (ROOT / "CMakeLists.txt").read_text(), re.DOTALL | re.MULTILINE)[0]
    box.write(
        repository / "CMakeLists.txt",
        f"""{head}file(WRITE [[{box.work}/built-with]]
            "${{CMAKE_CXX_COMPILER}}|${{CMAKE_CXX_FLAGS}}|${{CMAKE_EXE_LINKER_FLAGS}}")
        add_custom_target(syclcheck COMMAND install -D [[{SYCLCHECK}]] bin/syclcheck COMMAND ${{AFTERWARDS}})\n""",
    )
    git = "git init -q && git add . && git -c user.name=test -c user.email=test@example.org commit -qm Test"
    output_of("sh", "-c", git, cwd=repository, env=box.env)
    fetch = f"""cmake_minimum_required(VERSION 3.20)
        project(app CXX)
        include(FetchContent)
        FetchContent_Declare(syclcheck GIT_REPOSITORY [[{repository.as_uri()}]] GIT_TAG origin/HEAD)
        FetchContent_MakeAvailable(syclcheck)
        add_executable(app main.cpp)
        """
    project.write = lambda body: box.write(project.source / "CMakeLists.txt", fetch + body)
    return project


def test_fetchcontent_builds_the_cli_without_the_projects_compiler_or_flags(box, fetching):
    fetching.write(VERIFY)
    assert_stops(fetching.configure("-DSYCLCHECK_BUILD_OPTIONS=-DAFTERWARDS=true", CXXFLAGS=NVPTX, LDFLAGS=NVPTX))
    assert re.fullmatch(r"/.*/g\+\+\| *\| *", (box.work / "built-with").read_text())
    fetching.write(VERIFY + CURE)
    assert_passes(fetching.configure(), "the target app is compatible")
    assert_passes(fetching.build(), "Checking the toolchain of app")
    assert_passes(fetching.run("--install", fetching.build_folder, "--prefix", box.work / "theirs"))
    assert not (box.work / "theirs").exists()


def test_fetchcontent_builds_nothing_if_a_cli_is_installed(box, fetching, installed):
    fetching.write(VERIFY + SYCL)
    assert_stops(fetching.configure(f"-DCMAKE_PREFIX_PATH={installed}"))
    assert not (box.work / "built-with").exists()


def test_a_fetched_cli_that_cannot_be_built_only_warns(fetching):
    fetching.write(VERIFY + SYCL)
    result = fetching.configure("-DSYCLCHECK_BUILD_OPTIONS=-DAFTERWARDS=false")
    assert result.returncode == 0
    assert "it could not be built" in flat(result)
