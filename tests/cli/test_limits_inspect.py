"""Each stated limit of `inspect`, as in test_limits.py."""

import shutil
import struct
import subprocess

from caps import assert_limit, capped, without_sanitizers

pytestmark = without_sanitizers


def link(box, output, assembly, *flags):
    source = box.write("library.s", f"{assembly}\n.section .note.GNU-stack\n")
    subprocess.run(["c++", "-shared", "-nostdlib", source, "-o", output, *flags], cwd=box.work, check=True)


def inspect(box):
    return capped(box, "inspect app.so", {})


def link_with_libraries(box, count, *flags):
    link(box, "lib0.so", "")
    for number in range(1, count):
        shutil.copy(box.work / "lib0.so", box.work / f"lib{number}.so")
    link(box, "app.so", "", "-L.", "-Wl,--no-as-needed", *(f"-l{number}" for number in range(count)), *flags)


def test_libraries(box):
    def run(count):
        link_with_libraries(box, count, "-Wl,-rpath,$ORIGIN")
        return inspect(box)

    assert_limit(run, 900, "900 libraries")


def test_paths_to_search(box):
    def run(folders):
        link_with_libraries(box, 100, "-Wl,-rpath," + "".join(f"/absent/{n}:" for n in range(folders)) + "$ORIGIN")
        return inspect(box)

    # The drivers' libraries are looked for in those folders too.
    within, past = run(1900), run(2001)
    assert (within.returncode, within.stderr) == (0, "")
    assert (past.returncode, "200,000 files" in past.stderr) == (2, True), past.stderr


def test_sycl_images(box):
    # An image of SPIR-V 1.4, its entry in the list, and its descriptor of version 3.
    one = """
.section .rodata
1: .long 0x07230203, 0x10400
.section .tgtimg, "aw"
.quad 1b, 8
.data
.quad 0x040003, target, 0, 0, 1b, 1b + 8, 1, 2, 0, 0
"""

    def run(count):
        link(box, "app.so", f'.section .rodata\ntarget: .asciz "spir64"\n.balign 8\n.rept {count}{one}.endr')
        return capped(box, "inspect --format json app.so", {})

    assert_limit(run, 200_000, "200,000 SYCL images")
    assert '"count": 3' in run(3).stdout


def test_forms_of_device_code(box):
    def run(count):
        cubins = b"".join(struct.pack("<IIQ12xI32x", 2, 64, 0, 10 + number) for number in range(count))
        box.write("fatbin", struct.pack("<IIQ", 0xBA55ED50, 0x100001, len(cubins)) + cubins)
        link(box, "app.so", '.section .nv_fatbin, "a"\n.incbin "fatbin"')
        return inspect(box)

    assert_limit(run, 1000, "1000 forms")
