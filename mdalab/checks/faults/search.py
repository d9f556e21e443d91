"""Search for one edit, or a pair of edits, after which an answer passes every public case.

There are too many pairs to try. A second edit follows only a *lead*: a first edit after which the
answer behaves like a known mistake, crashes later, or is closer to the expected result.
"""

import difflib
import time
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from mdalab.checks.collect import Outcome
from mdalab.checks.exercise import Case
from mdalab.checks.faults.catalogue import COMMON_TIERS, TIERS, generate_edits
from mdalab.checks.faults.expression_edits import FUNCTION, VARIABLE
from mdalab.checks.faults.progress import Progress, ProgressMeter, measure_crash
from mdalab.checks.faults.report import Fault, Repair
from mdalab.checks.faults.scope import Edit, Scope
from mdalab.checks.faults.source import Line
from mdalab.checks.faults.trials import TrialRunner, apply_changes

# The steps run in the order of their costs: the rank of the lead plus the cost of the tier.
FIRST_EDIT_COSTS = (0, 0, 0, 3)
SECOND_EDIT_COSTS = (0, 1, 4, 8)
MAX_EQUIVALENT_EDITS = 10  # more edits than this reach only a degenerate result, such as all NaN


@dataclass(frozen=True, eq=False)
class _Lead:
    edit: Edit
    tier: int
    progress: Progress
    is_known_mistake: bool


type _Step = tuple[_Lead | None, int]  # the first edit, if any, and the tier to try


class RepairSearch:
    def __init__(
        self, runner: TrialRunner, function_names: Collection[str], deadline: float
    ) -> None:
        """`deadline` is in `time.thread_time` seconds."""
        self._runner, self._function_names, self._deadline = runner, function_names, deadline
        self._original_lines = runner.code.format_lines()
        suite, has_parts = runner.suite, isinstance(runner.suite.data.example_result, tuple)
        self._get_meter = cache(lambda index: ProgressMeter(suite.expected[index], has_parts))
        self._get_mistake_progresses = cache(self._measure_mistakes)
        self._leads: dict[Progress, _Lead] = {}  # of edits with equal results, the first is kept
        self._result_counts: Counter[Progress] = Counter()

    def observe_scope(self, case_index: int) -> Scope:
        return Scope(self._runner.code, self._runner.observe_case(case_index), self._function_names)

    def find_repair(self) -> Repair | None:
        for lead, tier in self._schedule_steps():
            with apply_changes(lead.edit.changes if lead else ()):
                if repair := self._try_tier(tier, lead):
                    return repair
        return None

    def find_suspect_line(self) -> Line | None:
        """After a failed search, return a line whose edit left only a known mistake.

        The edit may have made that mistake instead of uncovering it, so neither is reported. It
        may also have hidden a fault on another line, which the conditions below make unlikely.
        """
        code = self._runner.code
        node_count = code.count_nodes()
        for lead in self._rank_leads():
            lines = {code.quote_line(site) for site in lead.edit.sites}
            with apply_changes(lead.edit.changes):
                bypasses_code = code.count_nodes() < node_count or lead.edit.kind in (
                    VARIABLE,
                    FUNCTION,
                )
            if (
                lead.is_known_mistake
                and lead.tier in COMMON_TIERS
                and self._result_counts[lead.progress] <= MAX_EQUIVALENT_EDITS
                and len(lines) == 1
                and not bypasses_code
            ):
                return lines.pop()
        return None

    def _schedule_steps(self) -> Iterator[_Step]:
        """Yield each lead with each tier, the most promising first."""
        finished: set[_Step] = set()
        while time.thread_time() < self._deadline:
            costs: dict[_Step, float] = {(None, tier): FIRST_EDIT_COSTS[tier] for tier in TIERS}
            for rank, lead in enumerate(self._rank_leads(), start=1):
                # Two improbable edits are more likely to cancel a fault than to be its two parts.
                max_tier_sum = max(TIERS if lead.is_known_mistake else COMMON_TIERS)
                for tier in TIERS[: max(max_tier_sum - lead.tier + 1, 0)]:
                    costs[lead, tier] = rank + SECOND_EDIT_COSTS[tier]
            if not (steps := [step for step in costs if step not in finished]):
                return
            step = min(steps, key=costs.__getitem__)
            finished.add(step)
            yield step

    def _rank_leads(self) -> list[_Lead]:
        def get_sort_key(lead: _Lead) -> tuple[float, int, float]:
            if lead.is_known_mistake:
                return -np.inf, lead.tier, 0
            return -lead.progress.stage, lead.tier, -lead.progress.closeness

        return sorted(self._leads.values(), key=get_sort_key)

    def _try_tier(self, tier: int, lead: _Lead | None) -> Repair | None:
        """Try each edit of `tier` on the code, which already has the edit of `lead`."""
        runner, suite = self._runner, self._runner.suite
        runner.define_functions()
        if not (failed_indices := list(runner.find_failed_cases())):
            return None  # the lead's first run timed out
        index = max(failed_indices, key=lambda index: _count_distinct_sizes(suite.cases[index]))
        initial_progress = self._measure_progress(runner.run_case(index), index)
        for edit in generate_edits(self.observe_scope(index), tier):
            if time.thread_time() > self._deadline:
                break
            if lead and not lead.is_known_mistake and VARIABLE in (lead.edit.kind, edit.kind):
                continue  # among so many variables, some pair often cancels a fault elsewhere
            with apply_changes(edit.changes):
                if not runner.define_functions():
                    continue
                outcome = runner.run_case(index)
                progress = None if lead else self._measure_progress(outcome, index)
                is_correct = not suite.compare_outcome(outcome, index)
                if is_correct and next(runner.find_failed_cases(), None) is None:
                    return self._describe_repair([lead.edit, edit] if lead else [edit])
                if progress:
                    self._record_lead(edit, tier, progress, initial_progress, index)
        return None

    def _record_lead(
        self, edit: Edit, tier: int, progress: Progress, initial_progress: Progress, index: int
    ) -> None:
        """Keep `edit`, which is applied, if it is worth following with a second edit."""
        self._result_counts[progress] += 1
        if progress in self._leads or progress == initial_progress:
            return
        is_known = progress in self._get_mistake_progresses(index) and self._is_known_mistake()
        # Removing one of two faults often takes the result further from the expected one.
        is_plausible = tier == 0 and progress.stage == initial_progress.stage
        if is_known or is_plausible or progress > initial_progress:
            self._leads[progress] = _Lead(edit, tier, progress, is_known)

    def _measure_progress(self, outcome: Outcome, index: int) -> Progress:
        if error := self._runner.error:
            return measure_crash(error)
        return self._get_meter(index).measure_value(outcome["value"])

    def _measure_mistakes(self, index: int) -> set[Progress]:
        """Equal results have equal progress, so this screens a trial against every mistake."""
        suite = self._runner.suite
        outcomes = (
            suite.data.mistake_outcomes[mistake_index, index]
            for mistake_index in range(len(suite.exercise.mistakes))
        )
        values = (outcome["value"] for outcome in outcomes if "value" in outcome)
        return set(map(self._get_meter(index).measure_value, values))

    def _is_known_mistake(self) -> bool:
        suite = self._runner.suite
        outcomes = [self._runner.run_case(index) for index in range(suite.public_count)]
        return all(outcomes) and suite.evaluate_outcomes(outcomes).mistake is not None

    def _describe_repair(self, edits: list[Edit]) -> Repair:
        code = self._runner.code
        faults = {Fault(code.quote_line(site), edit.kind) for edit in edits for site in edit.sites}
        diff = difflib.unified_diff(self._original_lines, code.format_lines(), n=1, lineterm="")
        return Repair(
            sorted(faults), [line for line in list(diff)[2:] if not line.startswith("@@")]
        )


def _count_distinct_sizes(case: Case) -> int:
    """Where no two dimensions are equal, most wrong edits crash at once."""
    sizes = {size for argument in case for size in getattr(argument, "shape", ())}
    return len(sizes.union(x for x in case if isinstance(x, int | np.integer)) - {0, 1})
