"""What the benchmarks run, on which toolchains, and at what size."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("SYCLCHECK_BUILD") or ROOT / "build").resolve()
SYCLCHECK, SYCLCHECKD = str(BUILD / "bin/syclcheck"), str(BUILD / "bin/syclcheckd")
CUDAS = ["12.1.105", "12.2.140", "12.4.131", "12.6.85", "12.8.93", "12.9.86", "13.0.88", "13.1.115", "13.2.51"]
TOOLCHAINS = ["icpx-2025.3.2", "clang-16", *(f"cuda-{one}" for one in CUDAS), *(f"gcc-{one}" for one in range(8, 17))]


@dataclass(frozen=True)
class Setting:
    scale: float
    folder: Path

    def times(self, usual: int, least: int = 1) -> int:
        return max(least, round(usual * self.scale))

    @property
    def growth(self) -> float:
        """By how much a goal grows whose work grows with the size."""
        return max(1, self.scale)

    @property
    def repeats(self) -> int:
        """Of a run that takes seconds."""
        return 3 if self.scale <= 1 else 1

    @property
    def toolchains(self) -> int:
        return len(TOOLCHAINS) * self.times(1)

    @property
    def real_lab(self) -> Path:
        return self.folder / str(len(TOOLCHAINS))

    @property
    def lab(self) -> Path:
        """The real toolchains, or above scale 1 that many hard-linked copies of each."""
        return self.folder / str(self.toolchains)

    @property
    def icpx(self) -> Path:
        return self.lab / "icpx-2025.3.2"

    @property
    def cuda(self) -> Path:
        """The one on PATH, which that icpx cannot use."""
        return self.lab / "cuda-13.1.115"

    def install(self) -> None:
        """After a failure, the benchmarks that need no toolchain can still run."""
        self.real_lab.mkdir(parents=True, exist_ok=True)
        if missing := [name for name in TOOLCHAINS if not (self.real_lab / name).exists()]:
            print(f"Installing {' '.join(missing)} in {self.real_lab}", flush=True)
            environment = {**os.environ, "SYCLCHECK_LAB": str(self.real_lab)}
            if subprocess.run([str(ROOT / "scripts/install-toolchains"), *missing], env=environment).returncode != 0:
                return
        if not self.lab.exists():
            print(f"Making {self.toolchains} hard-linked copies of the toolchains in {self.lab}", flush=True)
            unfinished = self.folder / "unfinished"
            shutil.rmtree(unfinished, ignore_errors=True)
            unfinished.mkdir()
            for name in TOOLCHAINS:
                for copy in [name, *(f"{name}-copy{number}" for number in range(1, self.times(1)))]:
                    subprocess.run(["cp", "--archive", "--link", self.real_lab / name, unfinished / copy], check=True)
            unfinished.rename(self.lab)
