"""The fields of a JSON document with their types, whatever their values."""

import re

TYPES = {dict: "object", list: "list", str: "text", bool: "flag", int: "number", float: "number"}


def step(key):
    """Names of facts, variables and commands are data, and all stand for each other."""
    return f".{key}" if re.fullmatch(r"[a-z$][a-zA-Z0-9_]*", key) else ".*"


def children(value):
    if isinstance(value, dict):
        return [(key, step(key), item) for key, item in value.items()]
    return [(index, "[]", item) for index, item in enumerate(value)] if isinstance(value, list) else []


def shape(value, path=""):
    """Pairs of a path and a type. Each field is `present`; a null is no more than that, and data may be of any type."""
    pairs = {(path, "present")}
    if value is not None and not path.endswith(".*.value"):
        pairs.add((path, TYPES[type(value)]))
    if path.endswith(".*.value"):
        return pairs
    return pairs.union(*(shape(item, path + suffix) for _, suffix, item in children(value)))


def lost_fields(sample, answer, anywhere):
    """Other knowledge may leave a list empty. The fields of its items must then show in another answer."""
    now = shape(answer)

    def is_in_empty_list(path):
        return "[]" in path and (path.rpartition("[]")[0] + "[]", "present") not in now

    return {pair for pair in shape(sample) - now if not (pair in anywhere and is_in_empty_list(pair[0]))}


def abridged(value, path="", seen=None):
    """The same shape, from as few items and as little text as show it."""
    seen = set() if seen is None else seen
    kept = {}
    for key, suffix, item in children(value):
        if not shape(item, path + suffix) <= seen:
            kept[key] = abridged(item, path + suffix, seen)
    seen |= shape(value, path)
    if isinstance(value, str):
        return value if len(value) <= 40 and "/" not in value else "..."
    return {dict: kept, list: list(kept.values())}.get(type(value), value)
