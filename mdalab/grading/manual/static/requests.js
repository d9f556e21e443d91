// Requests to the server, and the banner that reports a failed one.

const TIMEOUT_MILLISECONDS = 90_000;

export class HttpError extends Error {
  constructor(status, body) {
    super(body.message);
    this.status = status;
    this.stored = body.stored;
  }
}

async function send(url, options) {
  const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS), ...options });
  if (response.ok) return response;
  const body = await response.json().catch(() => ({ message: response.statusText }));
  throw new HttpError(response.status, body);
}

export async function postJson(operation, body, options = {}) {
  return (await send(operation, { method: "POST", body: JSON.stringify(body), ...options })).json();
}

export async function fetchView(route) {
  return (await send(`view/${route}`)).text();
}

export function describeError(error) {
  return error instanceof HttpError ? error.message : "The server does not respond. Is mdalab mark running?";
}

/** Show `error` in the banner, or hide the banner if `error` is null. */
export function showFailure(error) {
  const banner = document.querySelector("#failure");
  banner.hidden = !error;
  banner.textContent = error ? describeError(error) : "";
}
