"""Totals, late penalties and status, as pure functions of stored records."""
