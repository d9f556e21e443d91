"""Analyse one wrong answer: read its source, observe a failing run, and search for a repair."""

import ast
import time
import warnings
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from functools import partial
from typing import Any

from mdalab.checks.collect import TruncatingBuffer, build_replacements
from mdalab.checks.evaluation import get_public_suite
from mdalab.checks.exercise import Exercise
from mdalab.checks.faults.findings import list_findings
from mdalab.checks.faults.isolation import run_in_subprocess
from mdalab.checks.faults.loop_guard import LoopGuard
from mdalab.checks.faults.operands import describe_operands
from mdalab.checks.faults.pitfalls import list_pitfalls
from mdalab.checks.faults.report import FaultReport, Finding
from mdalab.checks.faults.search import RepairSearch
from mdalab.checks.faults.source import StudentCode, parse_answer
from mdalab.checks.faults.trials import TrialRunner
from mdalab.checks.substitutes import bind_substitutes

SEARCH_CPU_SECONDS = 0.7  # a failing check answers within 1 s
SUSPECT_LINE_TEXT = "This line probably holds a fault, though it may not be the only one."
# Code with these names or attributes is not run a thousand times: it may draw, or write files.
SIDE_EFFECT_NAMES = {
    *("open", "input", "breakpoint", "display", "get_ipython", "plt", "plots", "plot", "sleep"),
    *("save", "savez", "savetxt", "tofile", "to_csv", "write_text", "write_bytes"),
    *("os", "shutil", "subprocess", "Path"),
}


def locate_fault(exercise: Exercise, answer: Any, *, is_disposable: bool = False) -> FaultReport:
    """Analyse `answer`, a function defined in a notebook cell.

    Trial edits run in a subprocess, unless this process `is_disposable`: they rebind the
    notebook's names, and may never return.
    """
    if (code := parse_answer(answer, exercise.reference_dependencies)) is None:
        return FaultReport()
    report = FaultReport(list_findings(code, answer.__globals__))
    nodes = (node for function in code.functions for node in ast.walk(function))
    if any((getattr(n, "id", "") or getattr(n, "attr", "")) in SIDE_EFFECT_NAMES for n in nodes):
        return report
    run_trials = partial(_run_trials, exercise, answer, code, report)
    return run_trials() if is_disposable else run_in_subprocess(run_trials) or report


def _run_trials(
    exercise: Exercise, answer: Any, code: StudentCode, report: FaultReport
) -> FaultReport:
    deadline, namespace = time.thread_time() + SEARCH_CPU_SECONDS, answer.__globals__
    namespace |= build_replacements(bind_substitutes(exercise, namespace), namespace, set())
    guard, output = LoopGuard(str(namespace.get("__name__"))), TruncatingBuffer()
    runner = TrialRunner(code, get_public_suite(exercise), namespace, guard)
    search = RepairSearch(runner, exercise.reference_dependencies, deadline)
    with (
        redirect_stdout(output),
        redirect_stderr(output),
        warnings.catch_warnings(action="ignore"),
        guard.monitor_loops(),
    ):
        if not runner.define_functions():
            return report
        if (case_index := next(runner.find_failed_cases(), None)) is None:
            return report
        scope = search.observe_scope(case_index)
        findings = [*report.findings, *list_pitfalls(scope)]
        is_crash = isinstance(scope.observation.error, Exception)  # and not a timeout
        if is_crash and (site := scope.observation.error_site):
            operands = describe_operands(scope, site)
            report = replace(report, operands=operands, error_line=code.quote_line(site))
        repair = search.find_repair()
        if not repair and (line := search.find_suspect_line()):
            findings.append(Finding(SUSPECT_LINE_TEXT, line))
    return replace(report, findings=findings, repair=repair)
