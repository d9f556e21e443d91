"""Collect, repair, run, record, report. Knows notebooks, not mathematics."""
