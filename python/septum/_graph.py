"""Turns the plan that `cmsRun --internal-plan` writes into Graphviz's language."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

Entry = dict[str, Any]

_DEVICE, _DEVICE_FILL, _MISSING = "#b45309", "#fde3b8", "#c00000"
_PATH_COLOURS = ("#1d5fb4", "#15803d", "#9333ea", "#0e7490", "#be185d", "#4d7c0f")
_COPY = {"color": _DEVICE, "fontcolor": _DEVICE, "penwidth": "2.5"}
_PRODUCT = {"style": "rounded,filled", "fillcolor": "white", "color": "gray50", "fontsize": "10"}
_MOST_LINES = 6
_LONGEST_LINE = 80


def to_dot(plan: Entry) -> str:
    statements = [
        _statement("graph", f"Process {plan['process']}", labelloc="t", fontname="Helvetica", ranksep="0.35"),
        _statement("node", shape="box", style="filled", fillcolor="#e5eaf1", fontname="Helvetica", fontsize="12"),
        _statement("edge", color="gray35", fontname="Helvetica", fontsize="10"),
        *map(_module, plan["modules"]),
        *_products(plan["modules"]),
        *_paths(plan["paths"], plan["modules"]),
    ]
    return "".join(["digraph job {\n", *(f"  {statement};\n" for statement in statements), "}\n"])


def _plain(text: str) -> str:
    """Even in quotes, Graphviz gives a meaning to backslashes and to entities."""
    shown = "".join(character if character.isprintable() else "\ufffd" for character in text)
    short = shown if len(shown) <= _LONGEST_LINE else shown[: _LONGEST_LINE - 1] + "…"
    return short.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")


def _statement(subject: str, *label: str, **attributes: str) -> str:
    if any(label):
        attributes["label"] = "\\n".join(_plain(line) for line in label if line)
    listed = ", ".join(f'{name}="{value}"' for name, value in attributes.items())
    return f"{subject} [{listed}]"


def _module(module: Entry) -> str:
    notes = ["filter"] * module["is_filter"] + ["on the device"] * module["on_device"]
    notes += (
        [f"batches of {module['batch_size']}" if module["batch_size"] else "batched"] if module["is_batched"] else []
    )
    look = {"fillcolor": _DEVICE_FILL, "color": _DEVICE, "penwidth": "2"} if module["on_device"] else {}
    return _statement(f"m{module['id']}", module["label"], module["type"], ", ".join(notes), **look)


def _products(modules: Sequence[Entry]) -> Iterator[str]:
    readers: dict[int, set[tuple[int, bool]]] = defaultdict(set)  # by cell: the module, and whether it uploads
    for module in modules:
        for entry in module["inputs"]:
            readers[entry["cell"]].add((module["id"], module["on_device"] and entry["fallback"]))
        yield from _missing_inputs(module)
    for module in modules:
        outputs = module["outputs"]
        # A device module declares each output on the device, and then its copy on the host.
        on_device: dict[str, list[Entry]] = defaultdict(list)
        groups: dict[frozenset[tuple[int, bool]], list[Entry]] = defaultdict(list)
        for product in outputs:
            cell = product["cell"]
            if product["on_device"]:
                on_device[product["instance"]].append(product)
            elif twins := on_device.pop(product["instance"], None):
                device_readers = {reader for twin in twins for reader in readers[twin["cell"]]}
                yield from _device_product(module, product, f"p{twins[0]['cell']}", device_readers, readers[cell])
            elif readers[cell] or not product["transient"]:
                groups[frozenset(readers[cell])].append(product)
        # What is left are a portable module's copies of its host products.
        for product in (each for copies in on_device.values() for each in copies if readers[each["cell"]]):
            groups[frozenset(readers[product["cell"]])].append(product)
        # Products with the same readers share a box, since a file may give a thousand columns.
        for its_readers, products in groups.items():
            node, names = f"p{products[0]['cell']}", [_name(module, product) for product in products]
            if len(names) > _MOST_LINES:
                names[_MOST_LINES - 1 :] = [f"and {len(names) - _MOST_LINES + 1} more"]
            yield _statement(node, *names, **_PRODUCT)
            yield _statement(f"m{module['id']} -> {node}")
            yield from _reads(node, set(its_readers))


def _device_product(
    module: Entry, twin: Entry, node: str, readers: set[tuple[int, bool]], host_readers: set[tuple[int, bool]]
) -> Iterator[str]:
    yield _statement(node, _name(module, twin), "on the device", **_PRODUCT | {"fillcolor": _DEVICE_FILL})
    yield _statement(f"m{module['id']} -> {node}")
    yield from _reads(node, readers)
    if host_readers:
        yield _statement(f"p{twin['cell']}", _name(module, twin), **_PRODUCT)
        yield _statement(f"{node} -> p{twin['cell']}", " copy to host", **_COPY)
        yield from _reads(f"p{twin['cell']}", host_readers)


def _reads(node: str, readers: set[tuple[int, bool]]) -> Iterator[str]:
    for module, uploads in sorted(readers):
        edge = f"{node} -> m{module}"
        yield _statement(edge, " copy to device", **_COPY) if uploads else _statement(edge)


def _name(module: Entry, product: Entry) -> str:
    """A source may deliver the products of an earlier job's modules."""
    label = "" if product["label"] == module["label"] else product["label"]
    tag = ":".join(filter(None, (label, product["instance"])))
    when = "" if product["transition"] == "Event" else f" at {product['transition']}"
    return f"{tag}: {product['type']}{when}" if tag else f"{product['type']}{when}"


def _missing_inputs(module: Entry) -> Iterator[str]:
    missing: list[Entry] = []
    previous = None
    for entry in module["inputs"]:
        # An input and its fallback count as one.
        if entry["fallback"] and missing and missing[-1] is previous:
            missing.pop()
        if not entry["cell"] and not (entry["fallback"] and previous and previous["cell"]):
            missing.append(entry)
        previous = entry
    for index, entry in enumerate(missing):
        node, red = f"x{module['id']}_{index}", {"color": _MISSING, "fontcolor": _MISSING}
        yield _statement(node, f"{entry['tag']}: {entry['type']}", "not in this job", **_PRODUCT | red)
        yield _statement(f"{node} -> m{module['id']}", color=_MISSING)


def _paths(paths: Sequence[Entry], modules: Sequence[Entry]) -> Iterator[str]:
    filters = {module["id"] for module in modules if module["is_filter"]}
    for index, path in enumerate(paths):
        colour = _PATH_COLOURS[index % len(_PATH_COLOURS)]
        look = {"color": colour, "fontcolor": colour}
        node = f"path{index}"
        yield _statement(
            node,
            f"{'EndPath' if path['is_end_path'] else 'Path'} {path['name']}",
            shape="ellipse",
            style="dashed",
            **look,
        )
        for module in modules:
            if index in module["selects"]:
                yield _statement(f"{node} -> m{module['id']}", " selects", style="dotted", **look)
        condition = ""
        for entry in path["entries"]:
            yield _statement(f"{node} -> m{entry['module']}", condition, style="dashed", **look)
            node = f"m{entry['module']}"
            conditions = {"pass": " if passed", "reject": " if rejected", "nothing": " either way"}
            condition = conditions[entry["needs"]] if entry["module"] in filters else ""
        if condition:
            yield _statement(f"end{index}", f"{path['name']} passes", shape="ellipse", style="dashed", **look)
            yield _statement(f"{node} -> end{index}", condition, style="dashed", **look)
