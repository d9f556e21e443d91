"""Resolve the time zone at the end of a time: a name, an offset or an abbreviation."""

import re
from collections import defaultdict
from datetime import UTC, datetime, tzinfo
from datetime import timezone as fixed_offset
from functools import cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

_OFFSET = r"(?P<sign>[+-])(?P<hours>1[0-4]|0?\d)(?::?(?P<minutes>[0-5]\d))?"
_AFTER_CLOCK = r"(?:(?<=[:.]\d\d)|(?<=\.\d{3})|(?<=\.\d{6}))"  # not the day in 2030-10-14
ZONE_PATTERN = re.compile(
    rf"(?:(?<=[ (])|{_AFTER_CLOCK})\(?"
    rf"(?P<zone>[A-Za-z]+/[A-Za-z][\w/+-]*|(?:UTC|GMT)?{_OFFSET}|[A-Z]{{3,5}}|Z)\)?$"
)
_UTC_NAMES = ("UTC", "GMT", "Z")


def load_zone(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, OSError, ValueError) as error:
        raise ValueError(f"{name!r} is not a time zone such as 'Europe/Paris'") from error


def is_zone(zone: str) -> bool:
    """False for a word that matches `ZONE_PATTERN` but is no zone's abbreviation."""
    return not zone.isalpha() or zone in _UTC_NAMES or zone in _load_abbreviations()


def attach_zone(moment: datetime, zone: str, course_zone: tzinfo | None) -> datetime:
    """The naive `moment` in `zone`. An abbreviation has the meaning that it has in `course_zone`."""
    if zone in _UTC_NAMES:
        return moment.replace(tzinfo=UTC)
    if "/" in zone:
        return moment.replace(tzinfo=load_zone(zone))
    if offset := re.search(_OFFSET, zone):
        iso_offset = f"{offset['sign']}{offset['hours']:0>2}:{offset['minutes'] or '00'}"
        return datetime.fromisoformat(moment.isoformat() + iso_offset)

    for fold in (0, 1):  # an hour occurs twice when daylight saving time ends
        local = localize(moment.replace(fold=fold), course_zone)
        if local.tzname() == zone:
            return local
    if zone in {localize(each, course_zone).tzname() for each in _sample_seasons(moment.year)}:
        raise ValueError(f"the course's time zone is on {local.tzname()} on that day, not {zone}")
    offsets = _load_abbreviations()[zone]
    if len(offsets) > 1:
        raise ValueError(
            f"{zone} is the abbreviation of several zones; set `timezone` in mdalab.toml"
        )
    return moment.replace(tzinfo=next(iter(offsets)))


def localize(moment: datetime, zone: tzinfo | None) -> datetime:
    """`moment`, in `zone` if it is naive. None means this computer's zone."""
    if moment.tzinfo:
        return moment
    return moment.replace(tzinfo=zone) if zone else moment.astimezone()


@cache
def _load_abbreviations() -> dict[str, set[tzinfo]]:
    """The offsets that each abbreviation stands for in the IANA database this year."""
    offsets: dict[str, set[tzinfo]] = defaultdict(set)
    for zone in map(ZoneInfo, available_timezones()):
        for moment in _sample_seasons(datetime.now().year):
            name, offset = zone.tzname(moment), zone.utcoffset(moment)
            if name and offset is not None:
                offsets[name].add(fixed_offset(offset))
    return dict(offsets)


def _sample_seasons(year: int) -> list[datetime]:
    return [datetime(year, 1, 15), datetime(year, 7, 15)]
