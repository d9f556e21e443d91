"""Reserve ungraded answers for browser tabs, so that two graders are not given the same one."""

import threading
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice

# A tab renews its reservation periodically; browsers delay a background timer by up to a minute.
RESERVATION_TIMEOUT_SECONDS = 90


@dataclass(frozen=True)
class Reservation:
    current_id: str | None
    next_id: str | None
    unavailable_ids: set[str]  # reserved by other tabs
    expires_at: float


class Reservations:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._by_client: dict[str, Reservation] = {}

    def reserve(
        self,
        client: str,
        ordered_ids: Sequence[str],
        ungraded_ids: Collection[str],
        current_id: str | None,
    ) -> Reservation:
        """Reserve `current_id`, or else the first available answer, and the next available one."""
        with self._lock:
            now = time.monotonic()
            unavailable_ids = {
                answer_id
                for other_client, reservation in self._by_client.items()
                if other_client != client and reservation.expires_at > now
                for answer_id in (reservation.current_id, reservation.next_id)
                if answer_id
            }
            current_id = current_id if current_id in ordered_ids else None
            start = ordered_ids.index(current_id) if current_id else 0
            available_ids = (
                answer_id
                for answer_id in (*islice(ordered_ids, start, None), *islice(ordered_ids, start))
                if answer_id in ungraded_ids
                and answer_id not in unavailable_ids
                and answer_id != current_id
            )
            self._by_client[client] = Reservation(
                current_id or next(available_ids, None),
                next(available_ids, None),
                unavailable_ids,
                now + RESERVATION_TIMEOUT_SECONDS,
            )
            return self._by_client[client]

    def release(self, client: str) -> None:
        with self._lock:
            self._by_client.pop(client, None)
