// The front end of UploadButton. It sends the chosen file to the kernel in chunks.

const CHUNK_BYTES = 4_000_000; // Jupyter closes its connection on a message of over 10 MB

function render({ model, el }) {
  const input = document.createElement("input");
  Object.assign(input, { type: "file", accept: model.get("accept"), hidden: true });
  const button = document.createElement("button");
  button.className = "jupyter-widgets jupyter-button widget-button";
  button.textContent = "Upload";
  button.onclick = () => input.click();
  el.append(button, input);

  async function sendFile(file) {
    const { name, size } = file;
    model.send({ event: "start", name, size });
    if (size > model.get("max_bytes")) return;
    try {
      for (let offset = 0; offset < size; offset += CHUNK_BYTES) {
        const chunk = await file.slice(offset, offset + CHUNK_BYTES).arrayBuffer();
        model.send({ event: "chunk" }, undefined, [chunk]);
      }
      model.send({ event: "end", name });
    } catch (error) {
      model.send({ event: "error", name, message: error.message });
    }
  }

  input.onchange = async () => {
    button.disabled = true;
    if (input.files.length) await sendFile(input.files[0]);
    input.value = ""; // so that choosing the same file again is a change
    button.disabled = false;
  };
}

export default { render };
