"""A SQLite connection with the few generic statements that the stores share."""

import sqlite3
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager


class Database(sqlite3.Connection):
    """Table and column names come from the stores. Values are always bound as parameters."""

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.execute("BEGIN IMMEDIATE")
        with self:
            yield

    def select(self, table: str, **where: object) -> list[sqlite3.Row]:
        return self.execute(f"SELECT * FROM {table}{_format_where(where)}", where).fetchall()

    def delete(self, table: str, **where: object) -> None:
        self.execute(f"DELETE FROM {table}{_format_where(where)}", where)

    def upsert(self, table: str, **values: object) -> None:
        columns, placeholders = ", ".join(values), ", ".join("?" * len(values))
        statement = f"REPLACE INTO {table} ({columns}) VALUES ({placeholders})"
        self.execute(statement, [*values.values()])

    def update(self, table: str, row_id: str, **values: object) -> None:
        assignments = ", ".join(f"{column} = ?" for column in values)
        self.execute(f"UPDATE {table} SET {assignments} WHERE id = ?", [*values.values(), row_id])

    def find_or_insert(
        self, table: str, where: Mapping[str, object], **defaults: object
    ) -> sqlite3.Row:
        if not (rows := self.select(table, **where)):
            self.upsert(table, **{"id": uuid.uuid4().hex, **where, **defaults})
            rows = self.select(table, **where)
        return rows[0]


def _format_where(where: Mapping[str, object]) -> str:
    return " WHERE " + " AND ".join(f"{column} = :{column}" for column in where) if where else ""
