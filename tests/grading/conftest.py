from tests.grading.synthetic_course import course, shared_runner

__all__ = ["course", "shared_runner"]
