"""Warns of uses of warpSize that need an int. In HIP 7 it is an object that converts to one."""

from septum.hiprewrite._source import Source, Token


def warn_of_warp_size(source: Source) -> None:
    for token in source.find_in_own_files(r"warpSize(?<!\wwarpSize)\b"):
        if source.before(token).text in ("(", ",") and source.after(token).text in (",", ")"):
            function = _function_called_with(source, token)
            if function.text in ("min", "max", "clamp") and source.before(source.before(function)).text == "std":
                source.warn(token, f"HIP 7 refuses warpSize in std::{function.text}: write int(warpSize)")


def _function_called_with(source: Source, token: Token) -> Token:
    while token.text not in ("", "(", "[", "{", ";"):
        token = source.back_over(token)
    return source.before(token)
