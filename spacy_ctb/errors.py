"""The errors that a user can mend. Each message says what is wrong, where, and what to do."""


class CtbError(ValueError):
    """Bad input or set-up. The command line prints it as one line."""


class TreeError(CtbError):
    """A tree is malformed, or does not fit its words."""


class MissingTreeError(CtbError):
    """A Doc has no tree, or only one that its tokens no longer fit."""


def first_line(error: Exception) -> str:
    """Another library's error, cut down to fit inside one of ours."""
    return str(error).strip().partition("\n")[0][:160] or type(error).__name__
