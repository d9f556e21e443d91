"""Create, validate and release a course, build its handout, and generate synthetic submissions."""

from mdalab.authoring.validation import Fault, validate_lab

__all__ = ["Fault", "validate_lab"]
