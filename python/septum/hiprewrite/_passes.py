"""Makes one program of the host's and the device's pass over a file that tests __HIP_DEVICE_COMPILE__.

A function that differs gets both bodies, and chooses when it is called. So its callers need not know, whichever library
they are in. What must be known while compiling (a constant, an alias, a constexpr function) gets a second name in the
device's pass instead. Its users then differ, and are treated likewise.
"""

import difflib
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from septum.hiprewrite._declarations import Declaration, declarations, inner_functions, spelling_key
from septum.hiprewrite._source import RewriteError, Source, Token, files_behind

_MACRO = "__HIP_DEVICE_COMPILE__"
_FEATURE = "__HIP_ARCH_HAS_"
_FEATURES = """GLOBAL_INT32_ATOMICS GLOBAL_FLOAT_ATOMIC_EXCH SHARED_INT32_ATOMICS SHARED_FLOAT_ATOMIC_EXCH
    FLOAT_ATOMIC_ADD GLOBAL_INT64_ATOMICS SHARED_INT64_ATOMICS DOUBLES WARP_VOTE WARP_BALLOT WARP_SHUFFLE
    THREAD_FENCE_SYSTEM 3DGRID"""
DEVICE_PASS = [f"-D{_MACRO}=1", *(f"-D{_FEATURE}{name}__=1" for name in _FEATURES.split())]
_ASKS = re.compile(f"{_MACRO}|{_FEATURE}".encode())
_ON_DEVICE = "_septumDevice"

_Pair = tuple[Declaration | None, Declaration | None]  # the host's, and the device's


def may_differ(host: str, command: Sequence[str] = ()) -> bool:
    """Whether the command that made this text, or any file behind it, names a macro of the device's pass."""
    paths = (Path(name.encode("latin-1").decode(errors="surrogateescape")) for name in files_behind(host))
    texts = chain(map(os.fsencode, command), (path.read_bytes() for path in paths if path.is_file()))
    return any(map(_ASKS.search, texts))


def merge_passes(host: str, device: str) -> str:
    renamed: set[str] = set()
    while host != device:
        merger = _Merger(Source(host), Source(device), renamed)
        if not merger.to_rename:
            if merger.refusal:
                raise merger.refusal
            return merger.host.edited()
        renamed |= merger.to_rename.keys()
        device = _rename(Source(device), merger.to_rename)
    return host


def _rename(source: Source, names: dict[str, bool]) -> str:
    """With each name comes whether a system header declares it."""
    for name, is_system in names.items():
        for token in (source.find if is_system else source.find_in_own_files)(rf"\b{name}\b"):
            previous = source.before(token)
            if previous.text not in (".", "->") and (previous.text, source.before(previous).text) != ("::", "std"):
                source.insert(token.end, _ON_DEVICE)
    return source.edited()


def _aligned(ours: list[Declaration], theirs: list[Declaration], by: str = "key") -> Iterator[_Pair]:
    """Pairs those that are the same and then, among the rest, those that differ only in their bodies."""
    left, right = ([getattr(each, by) for each in side] for side in (ours, theirs))
    for kind, a, a_end, b, b_end in difflib.SequenceMatcher(None, left, right, autojunk=False).get_opcodes():
        if kind == "equal":
            yield from zip(ours[a:a_end], theirs[b:b_end], strict=True)
        elif by == "key":
            yield from _aligned(ours[a:a_end], theirs[b:b_end], "head")
        else:
            yield from ((each, None) for each in ours[a:a_end])
            yield from ((None, each) for each in theirs[b:b_end])


class _Merger:
    """One attempt. Its edits to the host's text count only if nothing is left to rename."""

    def __init__(self, host: Source, device: Source, renamed: set[str]) -> None:
        self.host = host
        self.to_rename: dict[str, bool] = {}
        self.refusal: RewriteError | None = None
        self._device = device
        self._renamed = renamed
        self._merge_scope(declarations(host, 0, host.size), declarations(device, 0, device.size), 0, in_class=False)

    def _merge_scope(self, ours: list[Declaration], theirs: list[Declaration], position: int, in_class: bool) -> None:
        pairs = list(_aligned(ours, theirs))
        host_only = {host.key: host for host, device in pairs if host and not device}
        device_only = {device.key: device for host, device in pairs if device and not host}
        for host, device in pairs:
            if host and device:
                if host.key != device.key:
                    self._merge_bodies(host, device, ours, in_class)
            elif host:
                if host.key not in device_only:
                    self._check_host_only(host, theirs)
            elif device and (moved := host_only.get(device.key)):
                # Each pass includes its header at another place. The earlier one serves both.
                if moved.start >= position:
                    self.host.insert(position, self._device_text(device.start, device.end, position))
                    self.host.replace(Token("", moved.first.start, moved.end), self.host.place(moved.end).marker)
            elif device:
                self._check_device_only(device, ours, list(host_only.values()), in_class)
                self.host.insert(position, self._device_text(device.start, device.end, position))
            position = host.end if host else position

    def _merge_bodies(self, host: Declaration, device: Declaration, scope: list[Declaration], in_class: bool) -> None:
        assert host.body and device.body
        if host.is_namespace or host.is_class:
            self._merge_scope(host.members(), device.members(), host.body.end, host.is_class)
        elif "__septum_global__" in host.words:
            body = Token("", host.body.start, self.host.closer(host.body).end)
            self.host.replace(body, self._device_text(device.body.start, device.end, body.end))
        elif "constexpr" not in host.words or not self._try_renaming(device, scope, in_class):
            self._keep_both(host.body, device.body)

    def _keep_both(self, ours: Token, theirs: Token) -> None:
        end = self._device.closer(theirs).end
        labels = sorted({self._device.after(goto).text for goto in self._device.find(r"\bgoto\b", theirs.end, end)})
        own_labels = "".join(f"__label__ {label};" for label in labels)
        body = self._device_text(theirs.start, end, ours.end)
        self.host.insert(ours.end, f" if (::septum::internal::isInKernel()) {{ {own_labels} {body} }} else {{")
        # A lambda that the host's body makes may be called by a kernel.
        self._merge_inner_functions(ours.end, self.host.closer(ours).start, theirs.end, end)
        self.host.insert(self.host.closer(ours).start, "}")

    def _merge_inner_functions(self, start: int, end: int, their_start: int, their_end: int) -> None:
        host, device = self.host, self._device
        by_place = defaultdict(list)
        for brace in inner_functions(device, their_start, their_end):
            by_place[device.place(brace.start)].append(brace)
        for ours in inner_functions(host, start, end):
            if candidates := by_place[host.place(ours.start)]:
                theirs = candidates.pop(0)
                if _body_key(host, ours) != _body_key(device, theirs):
                    self._keep_both(ours, theirs)

    def _check_host_only(self, host: Declaration, theirs: list[Declaration]) -> None:
        """Kernels would use the host's specialization too."""
        if _is_specialization(host) and not any(_is_specialization(each) for each in _namesakes(host.name, theirs)):
            if host.name not in self._renamed:
                self._refuse(host)

    def _check_device_only(
        self, device: Declaration, ours: list[Declaration], host_only: list[Declaration], in_class: bool
    ) -> None:
        if device.name.endswith(_ON_DEVICE) and _may_be_doubled(device):
            return
        rivals = _namesakes(device.name, ours)
        is_variable = bool(device.name) and not device.is_function and not device.is_class
        if not rivals and not (in_class and is_variable and not _may_be_doubled(device)):
            return
        if self._try_renaming(device, ours, in_class):
            return
        is_overload = device.is_function and not _is_specialization(device)
        if not is_overload or (device.body and any(each in host_only for each in rivals)):
            self._refuse(device)

    def _try_renaming(self, device: Declaration, ours: list[Declaration], in_class: bool) -> bool:
        is_system = self._device.place(device.first.start).is_system
        is_member = "::" in device.words[: device.words.index(device.name)][-1:] if device.name else True
        if is_member or device.name == "operator" or device.name in self._renamed or not _may_be_doubled(device):
            return False
        if in_class and device.is_function and "static" not in device.words:
            return False
        if any(self.host.place(each.first.start).is_system != is_system for each in _namesakes(device.name, ours)):
            return False
        self.to_rename[device.name] = is_system
        return True

    def _refuse(self, declaration: Declaration) -> None:
        self.refusal = self.refusal or declaration.source.error(
            declaration.first,
            f"'{declaration.name.removesuffix(_ON_DEVICE)}' is declared differently under {_MACRO}. On the cpu back "
            "end only the bodies of functions, inline functions, constants and type aliases may differ",
        )

    def _device_text(self, start: int, end: int, resumed_at: int) -> str:
        return self._device.excerpt(start, end) + self.host.place(resumed_at).marker


def _body_key(source: Source, brace: Token) -> str:
    return spelling_key(source, brace.start, source.closer(brace).end)


def _namesakes(name: str, scope: list[Declaration]) -> list[Declaration]:
    return [each for each in scope if name and name in each.key and each.name == name]


def _is_specialization(declaration: Declaration) -> bool:
    is_partial = declaration.is_class and f" {declaration.name} < " in declaration.head.partition(" : ")[0]
    return bool(declaration.name) and (declaration.key.startswith("template < >") or is_partial)


def _may_be_doubled(declaration: Declaration) -> bool:
    """Whether it has no state, and no other file can count on this one for it."""
    words = set(declaration.words)
    if declaration.is_function:
        is_local = declaration.key.startswith("template <") or not words.isdisjoint(["inline", "static", "constexpr"])
        return is_local and "__septum_global__" not in words
    is_constant = "constexpr" in words or ("const" in words and words.isdisjoint(["*", "extern"]) and "=" in words)
    return not declaration.is_class and (is_constant or not words.isdisjoint(["using", "typedef"]))
