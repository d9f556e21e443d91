// The plugins. They act only on notebooks that import from mdalab.exercises.

import { isLab } from "./cells.js";
import { ExecutionQueue } from "./queue.js";
import { createReporter } from "./report.js";
import { installSnapshots } from "./snapshots.js";

export async function createPlugins(importShared) {
  const { INotebookCellExecutor, INotebookTracker, runCell } =
    await importShared("@jupyterlab/notebook");
  const { Notification, ToolbarButton } = await importShared("@jupyterlab/apputils");
  const queuesByModel = new WeakMap();

  // JupyterLab uses the last provider of a token. The default stays enabled, in case this fails.
  const executorPlugin = {
    id: "mdalab:cell-executor",
    description: "Runs the cells of a lab one at a time.",
    provides: INotebookCellExecutor,
    activate: () => ({
      runCell(options) {
        const queue = options.cell.model.type === "code" && queuesByModel.get(options.notebook);
        return queue ? queue.enqueueCell(options) : runCell(options);
      },
    }),
  };

  function setUpLab(app, panel) {
    const { model } = panel;
    const resume = () => {
      app.shell.activateById(panel.id);
      return app.commands.execute("notebook:run-all-cells");
    };
    const button = new ToolbarButton({
      label: "Resume",
      tooltip: "Run your work again, and go to the first open exercise",
      onClick: resume,
    });
    button.node.style.cssText = "border: 2px solid var(--jp-brand-color1); border-radius: 4px";
    panel.toolbar.insertBefore("cellType", "mdalab-resume", button);
    if (queuesByModel.has(model)) return; // a second view of the same file

    const reportBatch = createReporter(panel.content, Notification, resume);
    queuesByModel.set(model, new ExecutionQueue(runCell, reportBatch));
    installSnapshots(panel);
  }

  const resumePlugin = {
    id: "mdalab:resume",
    description: "Adds the Resume button to a lab, and saves its explorers as images.",
    autoStart: true,
    requires: [INotebookTracker],
    activate(app, tracker) {
      async function onPanelAdded(panel) {
        await panel.context.ready;
        if (!panel.isDisposed && isLab(panel.model)) setUpLab(app, panel);
      }
      tracker.forEach(onPanelAdded);
      tracker.widgetAdded.connect((_, panel) => onPanelAdded(panel));
      // `check` catches the KeyboardInterrupt, so the queue cannot rely on seeing it.
      app.commands.commandExecuted.connect((_, { id }) => {
        if (id !== "notebook:interrupt-kernel") return;
        queuesByModel.get(tracker.currentWidget?.model)?.cancelPending();
      });
    },
  };

  return [executorPlugin, resumePlugin];
}
