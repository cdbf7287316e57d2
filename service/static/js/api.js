// Requests to the service.

const PATIENCE_MS = 10_000;
const UPLOAD_PATIENCE_MS = 180_000;
const RETRY_MS = 1500;
const TRANSIENT_CODES = ["offline", "queue-full", "stalled", "no-token"];
const TRANSIENT_STATUSES = [503, 507];

export class Refusal extends Error {
  /** @param {number} status @param {string} code @param {string} detail */
  constructor(status, code, detail) {
    super(detail);
    this.status = status;
    this.code = code;
  }

  /** Whether the same request may well succeed later. */
  get transient() {
    return TRANSIENT_CODES.includes(this.code) || TRANSIENT_STATUSES.includes(this.status);
  }
}

/**
 * Throws a Refusal.
 * @param {string} method
 * @param {string} path
 * @param {any} [body] A FormData or a Blob, or else it is sent as JSON.
 * @param {number} [patienceMs]
 * @returns {Promise<any>}
 */
export async function call(method, path, body, patienceMs) {
  const isForm = body instanceof FormData;
  const isJson = body && !isForm && !(body instanceof Blob);
  const isUpload = isForm || body instanceof File || path.includes("/photos");
  let response, answer;
  try {
    response = await fetch(path, {
      method,
      body: isJson ? JSON.stringify(body) : body,
      headers: isJson ? { "Content-Type": "application/json" } : {},
      signal: AbortSignal.timeout?.(patienceMs ?? (isUpload ? UPLOAD_PATIENCE_MS : PATIENCE_MS)),
    });
    answer =
      response.headers.get("Content-Type") === "application/json" && response.status !== 204
        ? await response.json()
        : null;
  } catch {
    throw new Refusal(0, "offline", "");
  }
  if (!response.ok) throw new Refusal(response.status, answer?.code ?? "failed", answer?.detail ?? response.statusText);
  return answer;
}

/** @param {string} path */
export const get = (path) => call("GET", path);

/**
 * Waits, but no longer than until the network or the page comes back.
 * @returns {Promise<void>}
 */
export function pause(ms = RETRY_MS) {
  return new Promise((resolve) => {
    const over = new AbortController();
    const wake = () => {
      over.abort();
      resolve();
    };
    setTimeout(wake, ms);
    addEventListener("online", wake, { signal: over.signal });
    document.addEventListener("visibilitychange", wake, { signal: over.signal });
  });
}
