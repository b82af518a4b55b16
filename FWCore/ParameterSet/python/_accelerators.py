"""Chooses the job's back end from `options.accelerators`, and applies the ProcessAccelerators."""

from __future__ import annotations

from septum import backends
from septum.errors import did_you_mean

from ._errors import CONFIGURATION, UNAVAILABLE_ACCELERATOR, JobError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._process import Process


def _allowedLabels(patterns: list[str], known: list[str]) -> list[str]:
    if patterns == ["*"]:
        return known
    if "*" in patterns:
        raise ValueError(f"process.options.accelerators is {patterns}, but '*' must stand alone")
    import fnmatch

    allowed = set()
    for pattern in patterns:
        matches = fnmatch.filter(known, pattern)
        if not matches:
            raise ValueError(
                f"'{pattern}' in process.options.accelerators matches none of {', '.join(known)}"
                + did_you_mean(pattern, known)
            )
        allowed.update(matches)
    return [label for label in known if label in allowed]


def applyAccelerators(process: Process, patterns: list[str]) -> backends.Choice:
    accelerators = list(process._groups["processAccelerators"].values())
    # Whether one of the built-in labels is available is for the back ends alone to say.
    ownLabels = [(each, [label for label in each.labels() if label not in backends.LABELS]) for each in accelerators]
    allowed = _allowedLabels(patterns, [*backends.LABELS, *(label for _, labels in ownLabels for label in labels)])
    selected = {
        label for each, labels in ownLabels if labels for label in each.enabledLabels() if label in labels
    }.intersection(allowed)

    # A job that has one of its own accelerators can do without a GPU.
    builtIn = [label for label in backends.LABELS if label in allowed or (label == "cpu" and selected)]
    try:
        if not builtIn:
            raise backends.UnavailableAccelerator(f"none of process.options.accelerators, {patterns}, is available")
        choice = backends.choose(patterns if patterns == ["*"] else builtIn)
    except backends.UnavailableAccelerator as error:
        raise JobError(UNAVAILABLE_ACCELERATOR, str(error)) from None

    selected |= {choice.label} - {"cpu"} if selected else {choice.label}
    selected |= {"cpu"}.intersection(allowed)
    try:
        for accelerator in accelerators:
            accelerator.apply(process, sorted(selected))
    except backends.UnavailableAccelerator as error:
        raise JobError(UNAVAILABLE_ACCELERATOR, str(error)) from None
    return choice


def resolvedModule(process: Process, label: str, module: Any) -> Any:
    """The module that the job runs for one whose type has a part that an accelerator decides, as in X@alpaka."""
    if "@" not in module._type:
        return module
    try:
        for accelerator in process._groups["processAccelerators"].values():
            module = accelerator.resolved(label, module)
    except backends.UnavailableAccelerator as error:
        raise JobError(UNAVAILABLE_ACCELERATOR, str(error)) from None
    if module._type.endswith("@alpaka"):
        raise JobError(
            CONFIGURATION,
            f"process.{label} has the type {module._type}, for which the job needs "
            'process.load("Configuration.StandardSequences.Accelerators_cff")',
        )
    return module
