// After a batch of cells has run: select the first open exercise, and say how far the run went.

import {
  findAnswer,
  findHeading,
  findSkippedParts,
  isAnswer,
  isBlankAnswer,
  isCheck,
  isImportedBySetup,
} from "./cells.js";

const NOTIFICATION_MILLISECONDS = 20_000;

/** Return ExecutionQueue's `onBatchFinished`. `notifications` is JupyterLab's Notification. */
export function createReporter(notebook, notifications, resume) {
  let notificationId = null;

  function showNotification(message, type, actions = []) {
    if (notificationId) notifications.dismiss(notificationId);
    const options = { actions, autoClose: NOTIFICATION_MILLISECONDS };
    notificationId = notifications.emit(message, type, options);
  }

  function revealCell(cell) {
    const index = [...notebook.model.cells].indexOf(cell);
    if (index < 0) return;
    notebook.deselectAll();
    notebook.activeCellIndex = index;
    notebook.scrollToItem(index, "center").catch(() => null); // rejects if another scroll follows
  }

  function reportNewKernel({ error }) {
    const name = error.errorName === "NameError" && error.errorValue.match(/'(\w+)'/)?.[1];
    if (!name || !isImportedBySetup([...notebook.model.cells], name)) return;
    const message = "The kernel is new, so the cells above have to run again.";
    showNotification(message, "info", [{ label: "Resume", callback: resume }]);
  }

  function reportRun(batch) {
    const cells = [...notebook.model.cells];
    const failed = batch.failures.map(({ cell }) => cell).filter((cell) => cells.includes(cell));
    const isExercise = (cell) => isCheck(cell) || isAnswer(cell);
    const skippedCells = findSkippedParts(cells).flat();
    const openCells = failed.filter(isExercise).map((cell) => findAnswer(cells, cell));
    const firstOpenCell = openCells.find((cell) => !skippedCells.includes(cell));
    const errorCell = failed.find((cell) => !isExercise(cell));
    const isWholeLab = cells.every((cell) => cell.type !== "code" || batch.cells.includes(cell));
    if (!failed.length && !isWholeLab) return;

    // With the rest done, what remains is written answers and the skipped optional parts.
    const isRemaining = (cell) => cell.type === "markdown" || skippedCells.includes(cell);
    const target = firstOpenCell ?? errorCell ?? cells.filter(isBlankAnswer).find(isRemaining);
    if (!target) return showNotification("Every cell ran, and every check passes.", "success");
    const createAction = (label, cell) => ({ label, callback: () => revealCell(cell) });
    const actions = [];
    let message = `First open: ${findHeading(cells, target)}.`;
    if (target === errorCell) {
      const { error } = batch.failures.find(({ cell }) => cell === errorCell);
      message = `A cell under “${findHeading(cells, target)}” raised ${error.errorName}.`;
    } else if (errorCell) {
      message += " Another cell raised an error.";
      actions.push(createAction("Show the error", errorCell));
    }
    const lastCell = failed.includes(batch.stoppedAt) && findAnswer(cells, batch.stoppedAt);
    if (lastCell === target) {
      message += " The run stopped there.";
    } else {
      message += " Your later work ran too.";
      if (lastCell) actions.push(createAction("Show where it stopped", lastCell));
    }
    // Do not move the cursor of a student who began to type during the run.
    if (notebook.mode === "edit") actions.unshift(createAction("Go there", target));
    else revealCell(target);
    showNotification(message, errorCell ? "warning" : "info", actions);
  }

  return (batch) => {
    if (notebook.isDisposed || batch.isCancelled) return;
    if (batch.cells.length > 1) reportRun(batch);
    else batch.failures.forEach(reportNewKernel);
  };
}
