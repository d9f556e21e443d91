// The front end of PointPad. Drag handles move in the browser; the kernel redraws the image.

const formatPercent = (fraction) => `${100 * fraction}%`;

function render({ model, el }) {
  const image = document.createElement("img");
  const pad = document.createElement("div");
  el.style.position = "relative";
  image.style.cssText = "display: block; width: 100%";
  image.alt = "The points and their KL axes";
  pad.className = "mdalab-pad";
  pad.style.cssText = "position: absolute; cursor: crosshair; touch-action: none; user-select: none";
  el.append(image, pad);

  let points = [];
  let draggedIndex = null;

  function renderImage() {
    const previousUrl = image.src;
    image.src = URL.createObjectURL(new Blob([model.get("png")], { type: "image/png" }));
    if (previousUrl) URL.revokeObjectURL(previousUrl);
  }

  function renderHandles() {
    const { x, y, ...box } = model.get("axes_bounds");
    for (const side in box) pad.style[side] = formatPercent(box[side]);
    // Handles are reused, so that both clicks of a double click target the same element.
    while (pad.children.length > points.length) pad.lastChild.remove();
    while (pad.children.length < points.length) {
      pad.appendChild(document.createElement("div")).style.cssText = `position: absolute;
        width: 18px; height: 18px; margin: -10px; border: 1px solid #0072B2; border-radius: 50%;
        box-sizing: content-box; cursor: grab`;
    }
    points.forEach(([u, v], index) => {
      pad.children[index].style.left = formatPercent((u - x[0]) / (x[1] - x[0]));
      pad.children[index].style.bottom = formatPercent((v - y[0]) / (y[1] - y[0]));
    });
  }

  function syncFromModel() {
    if (draggedIndex === null) points = model.get("value");
    renderHandles();
  }

  function savePoints(newPoints) {
    points = newPoints;
    model.set("value", points);
    model.save_changes();
  }

  function getDataCoordinates(event) {
    const { x, y } = model.get("axes_bounds");
    const box = pad.getBoundingClientRect();
    const interpolate = ([low, high], fraction) =>
      Math.round(10 * (low + (high - low) * Math.min(1, Math.max(0, fraction)))) / 10;
    return [
      interpolate(x, (event.clientX - box.left) / box.width),
      interpolate(y, (box.bottom - event.clientY) / box.height),
    ];
  }

  const getHandleIndex = (event) => [...pad.children].indexOf(event.target);

  pad.onpointerdown = (event) => {
    if (event.button !== 0) return;
    if (getHandleIndex(event) < 0) savePoints([...points, getDataCoordinates(event)]);
    draggedIndex = getHandleIndex(event) < 0 ? points.length - 1 : getHandleIndex(event);
    pad.children[draggedIndex].setPointerCapture(event.pointerId);
  };
  pad.onpointermove = (event) => {
    if (draggedIndex !== null) savePoints(points.with(draggedIndex, getDataCoordinates(event)));
  };
  pad.onpointerup = pad.onpointercancel = () => (draggedIndex = null);
  pad.ondblclick = (event) =>
    savePoints(points.filter((_, index) => index !== getHandleIndex(event)));

  model.on("change:png", renderImage);
  model.on("change:value change:axes_bounds", syncFromModel);
  renderImage();
  syncFromModel();
  return () => URL.revokeObjectURL(image.src);
}

export default { render };
