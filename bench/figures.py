"""What a benchmark yields: rows of the table, or the news that it timed a wrong answer."""

from dataclasses import dataclass
from typing import NamedTuple

ROW = "{:11}{:50}{:>12}  {:<34}{:>7}  {:<18}{}"
HEADING = ROW.format("Benchmark", "Figure", "Ours", "Peer", "Ratio", "Goal", "").rstrip()


class WrongAnswer(Exception):
    pass


def expect(what: str, found: object, right: object) -> None:
    if found != right:
        raise WrongAnswer(f"{what}: {found!r:.300} in place of {right!r:.300}")


class Goal(NamedTuple):
    bound: float
    of_ratio: bool = False
    at_least: bool = False


def rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


@dataclass(frozen=True)
class Figure:
    name: str
    ours: float
    unit: str
    peer: tuple[str, float] | None = None
    goal: Goal | None = None

    @property
    def missed(self) -> bool:
        if not self.goal:
            return False
        value = self.ours / self.peer[1] if self.peer and self.goal.of_ratio else self.ours
        return value < self.goal.bound if self.goal.at_least else value > self.goal.bound

    def row(self, benchmark: str) -> str:
        peer = ratio = goal = result = ""
        if self.peer:
            peer = f"{rounded(self.peer[1])} {self.unit}, {self.peer[0]}"
            ratio = rounded(self.ours / self.peer[1])
        if self.goal:
            bound = f"{'>=' if self.goal.at_least else '<='} {rounded(self.goal.bound)}"
            goal = f"ratio {bound}" if self.goal.of_ratio else f"{bound} {self.unit}"
            result = "MISSED" if self.missed else "met"
        return ROW.format(benchmark, self.name, f"{rounded(self.ours)} {self.unit}", peer, ratio, goal, result).rstrip()
