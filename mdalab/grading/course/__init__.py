"""The instructor's course directory: its layout, its settings and its masters."""
