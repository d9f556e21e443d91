"""Parse times as people and learning platforms write them. No part of the text is ignored."""

import calendar
import re
import unicodedata
from datetime import date, datetime, time, timedelta, tzinfo

from mdalab.grading.course.time_zones import ZONE_PATTERN, attach_zone, is_zone

END_OF_DAY = time(23, 59, 59)
YEARS = range(1970, 2200)  # a year outside this range is from another calendar

_FORMAT_ADVICE = "write it as YYYY-MM-DD HH:MM"
_NUMERIC_DATE = re.compile(
    r"(?<![\d:])(?:(\d{4})[./-] ?(\d\d?)[./-] ?(\d\d?)|(\d\d?)[./-] ?(\d\d?)[./-] ?(\d{4}))"
    r"(?![\d:])(?:T(?=\d))?"
)
_CLOCK = re.compile(
    r"(?<![\d:])(?P<hour>\d\d?)"
    r"(?:(?:[:.]| ?[h時时点시] ?)(?P<minute>\d\d)(?:[:.](?P<second>\d\d(?:\.\d+)?))?(?!\d)[分분]?"
    r"| ?h\b|(?= ?(?:[ap]\.?m|uhr)\b))",
    re.IGNORECASE,
)


def parse_time(text: str, timezone: tzinfo | None = None) -> datetime:
    """Parse a date and a time of day. The result is aware only if `text` names a zone.

    `timezone` resolves a zone abbreviation such as CST; None means this computer's zone.
    Raises ValueError if `text` is incomplete, ambiguous, or has a part that cannot be read.
    """
    return _parse(text, timezone, None)


def parse_deadline(text: str, timezone: tzinfo | None = None) -> datetime:
    """As `parse_time`, but a date alone means the end of that day."""
    return _parse(text, timezone, END_OF_DAY)


def _parse(text: str, timezone: tzinfo | None, default_time: time | None) -> datetime:
    try:
        local_text, zone = _split_zone(" ".join(unicodedata.normalize("NFKC", text).split()))
        day, time_of_day = _parse_local_time(local_text)
        if day.year not in YEARS:
            raise ValueError(f"{day.year} is not a year from {YEARS[0]} to {YEARS[-1]}")
        if time_of_day is not None:
            moment = datetime.combine(day, time()) + time_of_day
        elif default_time is not None:
            moment = datetime.combine(day, default_time)
        else:
            raise ValueError("it has no time of day")
        return attach_zone(moment, zone, timezone) if zone else moment
    except ValueError as error:
        raise ValueError(f"{text.strip()!r} cannot be read: {error}") from error


def _split_zone(text: str) -> tuple[str, str]:
    """`text` without its trailing zone, and that zone or ""."""
    match = ZONE_PATTERN.search(text)
    return (
        (text[: match.start()], match["zone"]) if match and is_zone(match["zone"]) else (text, "")
    )


def _parse_local_time(text: str) -> tuple[date, timedelta | None]:
    """The date, and the time since midnight if there is one."""
    date_match = _NUMERIC_DATE.search(text)
    day = _parse_numeric_date(date_match) if date_match else None
    words = _NUMERIC_DATE.sub(" ", text, count=1)
    clock = _CLOCK.search(words)
    time_of_day = _parse_clock(clock) if clock else None
    remainder = _CLOCK.sub(" ", words, count=1)
    if day and not remainder.strip(" ,"):
        return day, time_of_day

    # Month names and "PM" are in the platform's language. dateparser reads them, but it skips or
    # misreads other parts without an error, so its result is compared with the digits of `text`.
    normalized = _CLOCK.sub(lambda m: f" {m['hour']}:{m['minute'] or '00'} ", words, count=1)
    parsed = _run_dateparser(f"{day or ''} {normalized}", has_clock=bool(clock))
    numbers = sorted(map(int, re.findall(r"\d+", remainder)))
    date_numbers = [parsed.day, parsed.year], sorted([parsed.day, parsed.month, parsed.year])
    if numbers not in ([[]] if day else date_numbers):
        raise ValueError(f"its numbers are not one date and one time; {_FORMAT_ADVICE}")
    if not day and len(numbers) == 3 and not re.search(r"\d{4}\D+\d\d?\D+\d", remainder):
        _reject_ambiguous_order(parsed.day, parsed.month)
    day = day or parsed.date()
    _check_weekday(words, day)
    if clock and time_of_day is not None:
        meridiem_hours = parsed.hour - int(clock["hour"])
        if meridiem_hours % 12 or parsed.minute != int(clock["minute"] or 0):
            raise ValueError(f"its time of day is unclear; {_FORMAT_ADVICE}")
        time_of_day += timedelta(hours=meridiem_hours)
    return day, time_of_day


def _parse_numeric_date(match: re.Match[str]) -> date:
    first, second, third = (int(group) for group in match.groups() if group)
    if match[1]:  # year first
        return date(first, second, third)
    _reject_ambiguous_order(first, second)
    return date(third, min(first, second), max(first, second))


def _reject_ambiguous_order(first: int, second: int) -> None:
    if first != second and max(first, second) <= 12:
        raise ValueError(f"it could be day first or month first; {_FORMAT_ADVICE}")


def _parse_clock(clock: re.Match[str]) -> timedelta:
    hours, minutes, seconds = (float(part or 0) for part in clock.groups())
    time_of_day = timedelta(hours=hours, minutes=minutes, seconds=seconds)
    if max(minutes, seconds) >= 60 or time_of_day > timedelta(hours=24):
        raise ValueError(f"{clock[0]} is not a time of day")
    return time_of_day


def _run_dateparser(text: str, has_clock: bool) -> datetime:
    from dateparser.date import DateDataParser  # slow to import

    settings = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"], "RETURN_TIME_AS_PERIOD": True}
    result = DateDataParser(settings=settings).get_date_data(text)
    if result.date_obj is None:
        raise ValueError(f"it is not a full date; {_FORMAT_ADVICE}")
    if result.date_obj.tzinfo:
        raise ValueError("its time zone is unclear; write it as Europe/Paris or +02:00")
    ends_with_word = re.search(r"[^\W\d]{3}\W*$", text)  # such as "evening", which it skips
    if not has_clock and (result.period == "time" or ends_with_word):
        raise ValueError(f"its time of day is unclear; {_FORMAT_ADVICE}")
    return result.date_obj


def _check_weekday(words: str, day: date) -> None:
    for weekday in calendar.Day:
        if weekday != day.weekday() and weekday.name in words.upper():
            raise ValueError(f"{day} is not a {weekday.name.title()}")
