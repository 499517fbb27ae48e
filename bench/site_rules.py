"""Made-up rules of a site, for more knowledge than the built-in one."""

import random
import string
from pathlib import Path


def word(draw: random.Random) -> str:
    return "".join(draw.choices(string.ascii_lowercase, k=draw.randint(4, 12)))


def signature(draw: random.Random) -> str:
    return f"error: {word(draw)} {word(draw)} .* {word(draw)}"


def write_rules(triggers: list[str]) -> list[str]:
    """Writes site-0, site-1 and so on, each with a condition or signatures in TOML. Returns the option to add them."""
    Path("site").mkdir()
    for number, trigger in enumerate(triggers):
        Path(f"site/{number}.toml").write_text(
            f'schema_version = 1\nid = "site-{number}"\ntitle = "T"\nseverity = "error"\nstage = "build"\n'
            f'evidence = "reported"\ncause = "C"\nfix = "F"\nsources = ["https://example.org"]\n{trigger}\n'
        )
    return ["--rules", "site"]
