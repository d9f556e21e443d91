// The roles of a lab's cells. Each function takes JupyterLab's cell models.

const SETUP_PATTERN = /^from mdalab\.exercises\./m;
const CHECK_PATTERN = /^check\(/m;
const BLANK_PATTERNS = [
  /raise NotImplementedError\(\)/,
  /^(\w+) = \.\.\.(?![^]*^[\w, ]*\b\1\b[\w, ]*=)/m, // unless a later line assigns that name
  /^\s*YOUR ANSWER HERE\s*$/,
];
const PART_PATTERN = /^## .+$/m;
const HEADING_PATTERN = /^#{1,6} +(.+)$/gm;

const getSource = (cell) => cell.sharedModel.getSource();
const isCode = (cell) => cell.type === "code";

export const isSetup = (cell) => isCode(cell) && SETUP_PATTERN.test(getSource(cell));
export const isCheck = (cell) => isCode(cell) && CHECK_PATTERN.test(getSource(cell));
export const isAnswer = (cell) => Boolean(cell.getMetadata("nbgrader")?.solution);
export const isBlankAnswer = (cell) =>
  isAnswer(cell) && BLANK_PATTERNS.some((pattern) => pattern.test(getSource(cell)));
export const isLab = (notebookModel) => [...notebookModel.cells].some(isSetup);

export function isImportedBySetup(cells, name) {
  const importPattern = new RegExp(`^(import|from) (.* )?${name}(,|$)`, "m");
  return cells.filter(isSetup).some((cell) => importPattern.test(getSource(cell)));
}

/** Whether the student has run `cell`, or has written an answer in it. */
export function isStarted(cell) {
  const hasRun = isCode(cell) && (cell.executionCount !== null || cell.outputs.length > 0);
  return hasRun || (isAnswer(cell) && !isBlankAnswer(cell));
}

/** The cells of each optional part that has no answer, and that later work has passed by. */
export function findSkippedParts(cells) {
  const parts = [[]];
  for (const cell of cells) {
    if (cell.type === "markdown" && PART_PATTERN.test(getSource(cell))) parts.push([]);
    parts.at(-1).push(cell);
  }
  return parts.filter((part, index) => {
    const answers = part.filter(isAnswer);
    const isOptional = index > 0 && getSource(part[0]).match(PART_PATTERN)[0].includes("(optional)");
    const isUnanswered = answers.length > 0 && answers.every(isBlankAnswer);
    return isOptional && isUnanswered && parts.slice(index + 1).flat().some(isStarted);
  });
}

/** For a check, the answer that it checks; for any other cell, that cell. */
export function findAnswer(cells, cell) {
  if (!isCheck(cell)) return cell;
  const preceding = cells.slice(0, cells.indexOf(cell)).filter(isCode);
  return preceding.findLast(isAnswer) ?? preceding.at(-1) ?? cell;
}

/** The nearest heading above `cell`, without its points and LaTeX delimiters. */
export function findHeading(cells, cell) {
  const headings = cells
    .slice(0, cells.indexOf(cell))
    .filter((other) => other.type === "markdown" && !isAnswer(other))
    .flatMap((other) => [...getSource(other).matchAll(HEADING_PATTERN)]);
  const heading = headings.at(-1)?.[1] ?? "the top";
  return heading.replace(/ \([\d.]+ points?\)/, "").replace(/[$\\`*]/g, "");
}
