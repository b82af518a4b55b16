"""CTest's resource specification file."""

import json
import re
from collections.abc import Sequence

from septum.errors import SeptumError, say
from septum.testing import devices
from septum.testing.devices import Device

_VERSION = {"major": 1, "minor": 0}
_MAX_BYTES = 1 << 20


def to_text(found: Sequence[Device]) -> str:
    types = {
        target: [{"id": device.id, "slots": device.slots} for device in family]
        for target, family in devices.by_target(found).items()
    }
    return json.dumps({"version": _VERSION, "local": [types]}, indent=2) + "\n"


def read(file: str) -> list[Device]:
    """Those with a slot. Other kinds of resource may share the file, and are passed over."""
    try:
        with open(file, "rb") as stream:
            content = stream.read(_MAX_BYTES + 1)
        if len(content) > _MAX_BYTES:
            raise ValueError("it is larger than 1 MiB")
        types = _types(json.loads(content))
        found = [each for name in types if devices.backend_of(name) for each in _family(name, types[name])]
    except OSError as error:
        raise SeptumError(f"cannot read the resource specification {file}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise SeptumError(f"{file} is not a resource specification: {error}") from None
    if others := ", ".join(repr(name) for name in types if not devices.backend_of(name)):
        say(f"warning: {file}: ignoring {others}: devices stand under their architecture, as in gfx90a, sm_90 or cpu")
    if not found:
        raise SeptumError(f"{file} lists no device with a slot: write it with generate_resource_spec")
    return found


def _types(spec: object) -> dict[str, object]:
    if not isinstance(spec, dict) or spec.get("version") != _VERSION:
        raise ValueError(f'it needs "version": {json.dumps(_VERSION)}')
    local = spec.get("local")
    if not (isinstance(local, list) and len(local) == 1 and isinstance(local[0], dict)):
        raise ValueError('"local" must be an array of one object')
    return local[0]


def _family(target: str, entries: object) -> list[Device]:
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise ValueError(f'"{target}" must be an array of objects')
    family: dict[str, Device] = {}
    for entry in entries:
        identifier, slots = entry.get("id"), entry.get("slots", 1)
        if not isinstance(identifier, str) or not re.fullmatch(r"[a-z0-9_]+", identifier):
            raise ValueError(f'an "id" of {target} is {json.dumps(identifier)}, and must be a string such as "0"')
        if type(slots) is not int or slots < 0:
            raise ValueError(f'"slots" of {target}:{identifier} is {json.dumps(slots)}, and must be a whole number')
        if identifier in family:
            raise ValueError(f"it lists {target}:{identifier} twice")
        family[identifier] = Device(target, identifier, slots)
    return [device for device in family.values() if device.slots]
