"""Errors that commands print as a plain message, without a traceback."""

import errno

_ADVICE_BY_ERRNO = {
    errno.ENOSPC: "The disk is full. Free some space",
    errno.EDQUOT: "Your disk quota is used up. Free some space",
    errno.EROFS: "The disk is read-only. Make it writable or copy the directory to another disk",
    errno.EACCES: "Check the permissions of that path",
    errno.EPERM: "Check the permissions of that path",
}


class UserError(Exception):
    """An error that the user can correct. The message names the cause and the remedy."""


def describe_os_error(error: OSError) -> str:
    """The path, the cause and the remedy of a failed file operation."""
    path = error.filename2 or error.filename
    message = f"{path}: {error.strerror}." if path else f"{error.strerror or error}."
    if advice := _ADVICE_BY_ERRNO.get(error.errno or 0):
        return f"{message} {advice}, then run the same command again."
    return message
