"""Evaluate a notebook and its checks, and write the messages that explain each score.

`Runner` is the entry point. For each job, `planning` selects the cells to execute, and `Autograder`
runs one or more passes over them, each of which is a `NotebookEvaluator`.
"""
