"""Normalise the names of people and files, for comparison and for storage."""

import re
import unicodedata

WORD = re.compile(r"[^\W_]+")
_UNSAFE_CHARACTER = re.compile(r'[<>:"/\\|?*\[\]#%{}\x00-\x1f\x7f]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def sanitize_name(name: str) -> str:
    """Return `name` in a form that is valid as a file name and in formgrader's URLs."""
    name = _UNSAFE_CHARACTER.sub("_", name)[:70].strip(" .") or "_"
    return f"_{name}" if _WINDOWS_DEVICE.fullmatch(name) else name


def fold_text(text: str) -> str:
    """Return `text` in lower case and without accents."""
    decomposed = unicodedata.normalize("NFKD", text)
    return "".join(char for char in decomposed if not unicodedata.combining(char)).casefold()


def split_words(text: str) -> list[str]:
    return WORD.findall(fold_text(text))


def join_words(text: str) -> str:
    """Return the letters and digits of `text`, or `text` itself if it has none."""
    return "".join(split_words(text)) or text


def make_group_key(name: str) -> str:
    """Return a key that is equal for `Team 12` and `team12`, but not for `team 1-2`."""
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(split_words(name)))


def make_name_key(name: str) -> str:
    """Return the stored key of `name`, which is equal for `García, José` and `jose_garcia`."""
    return " ".join(sorted(split_words(name))) or name
