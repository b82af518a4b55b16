"""Starts the body of each __global__ function with the statement that registers and launches it (see Kernel.h)."""

from septum.hiprewrite._launches import launches
from septum.hiprewrite._parameters import TAKES_PARENTHESES, Parameter, parameters
from septum.hiprewrite._purity import Purity
from septum.hiprewrite._source import Source, Token
from septum.hiprewrite._strides import sweep_of

BOUNDS = "__septum_launch_bounds__"


def rewrite_kernel(source: Source, purity: Purity, marker: Token) -> None:
    source.replace(marker, "")
    opener = _parameter_list(source, marker)
    body = _body(source, source.closer(opener))
    if body is None:
        return
    if launch := next(launches(source, body.start, source.closer(body).end), None):
        raise source.error(launch, "launching a kernel from a kernel is not supported")

    last = source.before(opener)
    specialization = source.angle_opener(last) if last.text == ">" else None
    name = source.before(specialization) if specialization else last
    if not name.is_word or name.text == "void" or name == marker:
        raise source.error(marker, "cannot find the name of this __global__ function")
    address = source.spelling(name, last)
    if not specialization:
        address += _template_arguments(source, marker, name)

    types, arguments, aliases = [], [], ""
    for index, parameter in enumerate(parameters(source, opener, source.closer(opener))):
        argument = _name(source, parameter, f"septumParameter{index}")
        if argument == name.text:
            # It would hide the kernel, so it gets its name only after the kernel has been mentioned.
            argument = "septumNamesake"
            source.replace(parameter.name, argument)
            aliases = f" [[maybe_unused]] auto& {name.text} = {argument};"
        expansion = "..." if parameter.is_pack else ""
        types.append(f"decltype({argument}){expansion}")
        arguments.append(argument + expansion)
    signature = f"::septum::internal::KernelSignature<{', '.join(types)}>"
    is_plain = not aliases and not any(argument.endswith("...") for argument in arguments)
    sweep = sweep_of(source, purity, arguments, body) if is_plain else None
    traits = f"{_bound(source, marker, body)}, {'true' if sweep else 'false'}"
    kernel = f"::septum::internal::Kernel<{signature}, &{address}, {traits}>"
    source.insert(
        body.end,
        f" if (::septum::internal::pendingLaunch) {{ return {kernel}::launch({', '.join(arguments)}); }}{aliases}",
    )
    if sweep:
        source.insert(*sweep)


def _bound(source: Source, marker: Token, body: Token) -> str:
    """An expression for the most threads that its __launch_bounds__ allow."""
    first = marker
    while first.text not in ("", ";", "{", "}"):
        first = source.back_over(first)
    for bounds in source.find(BOUNDS, first.end, body.start):
        opener = source.after(bounds)
        return f"::septum::internal::launchBound{source.spelling(opener, source.closer(opener))}"
    return "0"


def _name(source: Source, parameter: Parameter, fallback: str) -> str:
    if not parameter.name.text:
        source.insert(parameter.name.start, f" {fallback} ")
    return parameter.name.text or fallback


def _parameter_list(source: Source, marker: Token) -> Token:
    previous, token = marker, source.after(marker)
    while token.text != "(" or previous.text in TAKES_PARENTHESES:
        if token.text in ("", ";", "{", "}", "="):
            raise source.error(marker, "__global__ must be part of a function's declaration")
        previous, token = token, source.over_template(token)
    return token


def _body(source: Source, closer: Token) -> Token | None:
    token = source.after(closer)
    while token.text not in ("", ";", ",", "=", ")"):
        if token.text == "{" and not _is_requirement(source, token):
            return token
        token = source.over_template(token)
    return None


def _is_requirement(source: Source, brace: Token) -> bool:
    """Whether this opens the body of a requires-expression, as opposed to following a requires-clause."""
    keyword = source.before(brace)
    if keyword.text == ")":
        keyword = source.back_over(keyword)
    return keyword.text == "requires" and source.before(keyword).text in ("requires", "&", "|")


def _template_headers(source: Source, marker: Token) -> list[Token]:
    """The '<' of each `template <...>` of this declaration, the last one first."""
    headers = []
    following, token = marker, source.before(marker)
    while token.text not in ("", ";", "{"):
        if token.text == "}" and not _is_requirement(source, source.opener(token)):
            break
        if token.text == ">":
            token = source.angle_opener(token) or token
        if token.text == "template" and following.text == "<":
            headers.append(following)
        following, token = token, source.back_over(token)
    return headers


def _template_arguments(source: Source, marker: Token, name: Token) -> str:
    headers = _template_headers(source, marker)
    # In `template <class T> void Class<T>::kernel()`, the header is the class's.
    scopes = sum(
        token.text == ">" and source.after(token).text == "::"
        for token in source.between(_qualified(source, name), name)
    )
    if len(headers) <= scopes:
        return ""
    closer = source.angle_closer(headers[0])
    if closer is None or closer.start > marker.start:
        raise source.error(headers[0], "put the comparisons in this kernel's template parameters in parentheses")
    arguments = []
    for index, parameter in enumerate(parameters(source, headers[0], closer)):
        arguments.append(_name(source, parameter, f"SeptumTemplateParameter{index}") + "..." * parameter.is_pack)
        if parameter.is_pack:
            break  # those after it can only be deduced
    return f"<{', '.join(arguments)}>"


def _qualified(source: Source, name: Token) -> Token:
    while (separator := source.before(name)).text == "::":
        scope = source.before(separator)
        if scope.text == ">" and (opener := source.angle_opener(scope)):
            scope = source.before(opener)
        name = scope
    return name
