"""Manual grading: the page of `mdalab mark`, and its CSV export and import."""
