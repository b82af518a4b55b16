from septum.hiprewrite._kernels import rewrite_kernel
from septum.hiprewrite._launches import launches, rewrite_launch
from septum.hiprewrite._source import Source, Token


def rewrite(text: str) -> str:
    """Rewrites the launches, and the markers that hip_runtime.h makes of __global__ and __shared__."""
    source = Source(text)
    for marker in source.find(r"__septum_global__(?<!\w__septum_global__)\b"):
        rewrite_kernel(source, marker)
    for marker in source.find(r"__septum_shared__(?<!\w__septum_shared__)\b"):
        _rewrite_shared(source, marker)
    for chevrons in launches(source):
        rewrite_launch(source, chevrons)
    return source.edited()


def _rewrite_shared(source: Source, marker: Token) -> None:
    """A block has its thread of the operating system to itself, so its variables are thread-local.

    `extern __shared__ T name[];` becomes a thread-local reference to that thread's buffer.
    """
    source.replace(marker, "thread_local")
    first = marker
    while (previous := source.before(first)).text not in ("", ";", "{", "}", ":", "("):
        first = source.opener(previous) if previous.text in (")", "]") else previous
    declaration = []
    token = first
    while token.text not in ("", ";", "}", ")"):
        declaration.append(token)
        token = source.over((source.angle_closer(token) if token.text == "<" else None) or token)
    keyword = next((each for each in declaration if each.text == "extern"), None)
    if keyword is None:
        return

    source.replace(keyword, "static")
    ends = [each for each in declaration if each.text == ","] + [token]
    names = [source.before(each) for each in declaration if each.text == "[" and source.after(each).text == "]"]
    if len(names) != len(ends):
        raise source.error(marker, "an extern __shared__ variable must be an array without a size, like 'name[]'")
    for name, end in zip(names, ends, strict=True):
        source.replace(name, f"(&{name.text})")
        source.insert(end.start, " = ::septum::internal::DynamicShared()")
