// Run a lab's cells one at a time. JupyterLab clears every output and sends all cells at once, so
// the kernel's first error would leave each later cell empty and its names undefined.

import { findSkippedParts, isSetup, isStarted } from "./cells.js";

/** A run that passes through a skipped optional part leaves it alone, if it has never been run. */
function findCellsToSkip(batch, notebookModel) {
  return findSkippedParts([...notebookModel.cells])
    .filter((part) => !part.some(isStarted) && !part.includes(batch.cells.at(-1)))
    .flat();
}

/**
 * The code cells that one notebook has yet to run. The cells of one command form a batch:
 * `{cells, skippedCells, failures, stoppedAt, isCancelled}`, which `onBatchFinished` receives.
 */
export class ExecutionQueue {
  #runCell;
  #onBatchFinished;
  #pendingBatches = new Set();
  #openBatch = null;
  #tail = Promise.resolve();

  constructor(runCell, onBatchFinished) {
    this.#runCell = runCell;
    this.#onBatchFinished = onBatchFinished;
  }

  /** Takes the options of JupyterLab's `runCell`, and resolves to whether the cell succeeded. */
  enqueueCell(options) {
    if (!this.#openBatch) {
      this.#openBatch = { cells: [], skippedCells: [], failures: [], isCancelled: false };
      this.#pendingBatches.add(this.#openBatch);
      queueMicrotask(() => (this.#openBatch = null)); // a command enqueues its cells synchronously
    }
    const [batch, cell] = [this.#openBatch, options.cell.model];
    batch.cells.push(cell);
    cell.executionState = "running";
    const result = this.#tail.then(() => this.#runBatchCell(batch, cell, options));
    this.#tail = result.catch(() => null);
    return result;
  }

  /** Skip every cell that has not started. Their outputs remain. */
  cancelPending() {
    for (const batch of this.#pendingBatches) batch.isCancelled = true;
  }

  async #runBatchCell(batch, cell, options) {
    try {
      if (batch.isCancelled || batch.stoppedAt || options.cell.isDisposed) return false;
      if (cell === batch.cells[0]) batch.skippedCells = findCellsToSkip(batch, options.notebook);
      if (batch.skippedCells.includes(cell)) return true;
      const hasCompleted = await this.#runCell(options);
      if (!hasCompleted || options.sessionContext?.hasNoKernel) this.cancelPending();
      return hasCompleted;
    } catch (error) {
      if (!error.errorName) {
        this.cancelPending(); // not a Python exception: the connection to the kernel failed
        throw error;
      }
      this.#recordFailure(batch, cell, error);
      return false;
    } finally {
      if (!cell.isDisposed) cell.executionState = "idle";
      if (cell === batch.cells.at(-1)) {
        this.#pendingBatches.delete(batch);
        this.#onBatchFinished(batch);
      }
    }
  }

  /** Continue after an error only to restore later work, which needs the setup cell. */
  #recordFailure(batch, cell, error) {
    batch.failures.push({ cell, error });
    const laterCells = batch.cells.slice(batch.cells.indexOf(cell) + 1);
    const hasLaterWork = laterCells.some((other) => !other.isDisposed && isStarted(other));
    if (error.errorName === "KeyboardInterrupt") this.cancelPending();
    else if (isSetup(cell) || !hasLaterWork) batch.stoppedAt = cell;
  }
}
