// A widget lives in its kernel, so a saved reference to one shows "model not found". In the saved
// file, and after the kernel ends, replace each widget with its last image and caption.

const WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json";
const RESUME_NOTE = "To use the controls, click Resume in the toolbar (or Run → Run All Cells).";

const isWidget = (output) => WIDGET_MIME_TYPE in (output.data ?? {});

function encodeImage(image) {
  if (!image?.naturalWidth || image.style.display === "none") return undefined;
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [image.naturalWidth, image.naturalHeight];
  canvas.getContext("2d").drawImage(image, 0, 0);
  return canvas.toDataURL("image/png").split(",")[1];
}

/** The static nbformat outputs for the widget `output`. `node` displays it, if anything does. */
function createSnapshot(output, node) {
  const png = encodeImage(node?.querySelector("img")) ?? output.data["image/png"];
  const caption = node?.querySelector(".mdalab-caption .widget-html-content")?.innerHTML ?? "";
  const text = output.data["text/plain"];
  const note = png ? `This is a saved picture. ${RESUME_NOTE}` : RESUME_NOTE;
  const bundles = [{ "text/html": `${caption}<p><em>${note}</em></p>`, "text/plain": note }];
  if (png) bundles.unshift({ "image/png": png, "text/plain": text });
  return bundles.map((data) => ({ output_type: "display_data", data, metadata: {} }));
}

function replaceWidgets(outputs, cellWidget) {
  return outputs.flatMap((output, index) =>
    isWidget(output) ? createSnapshot(output, cellWidget?.outputArea.widgets[index]?.node) : output,
  );
}

/** Apply snapshots to the notebook of `panel`, whose file has been loaded. */
export function installSnapshots(panel) {
  const { content: notebook, model, sessionContext } = panel;

  function replaceDisplayedWidgets() {
    for (const cellWidget of notebook.widgets) {
      const outputs = cellWidget.model.outputs?.toJSON() ?? [];
      if (outputs.some(isWidget)) {
        cellWidget.model.outputs.fromJSON(replaceWidgets(outputs, cellWidget));
      }
    }
  }

  // The file may have been saved without this extension.
  const wasDirty = model.dirty;
  replaceDisplayedWidgets();
  model.dirty = wasDirty;

  sessionContext.statusChanged.connect((_, status) => {
    if (["restarting", "autorestarting", "dead"].includes(status)) replaceDisplayedWidgets();
  });
  sessionContext.kernelChanged.connect((_, { oldValue }) => oldValue && replaceDisplayedWidgets());

  // JupyterLab has no hook for what it saves, and editing the model would end a drag on autosave.
  const serializeModel = model.toJSON.bind(model);
  model.toJSON = () => {
    const content = serializeModel();
    const cells = content.cells.map((cell, index) =>
      cell.outputs ? { ...cell, outputs: replaceWidgets(cell.outputs, notebook.widgets[index]) } : cell,
    );
    return { ...content, cells };
  };

  // A new frame is an unsaved change. "load" does not bubble, so capture it.
  const onImageLoad = ({ target }) => target.closest(".jupyter-widgets") && (model.dirty = true);
  notebook.node.addEventListener("load", onImageLoad, { capture: true });
}
