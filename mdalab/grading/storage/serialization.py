"""Convert records to and from JSON objects, under keys that do not depend on field names."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any

type StoredKeys = Mapping[str, str]  # field name -> JSON key. A released key never changes.


def serialize_record(record: Any, keys: StoredKeys) -> dict[str, Any]:
    """Raises KeyError for a field of the dataclass `record` that has no entry in `keys`."""
    return {keys[field.name]: getattr(record, field.name) for field in fields(record)}


def deserialize_record[Record](
    record_type: Callable[..., Record], stored: Mapping[str, Any], keys: StoredKeys
) -> Record:
    """A field whose key is absent from `stored` takes its default."""
    return record_type(**{name: stored[key] for name, key in keys.items() if key in stored})
