// Requests to the service.

import { listen } from "./events.js";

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
 * @param {unknown} [body] A FormData or a Blob, or else it is sent as JSON.
 * @param {number} [patienceMs]
 * @param {Record<string, string>} [headers]
 * @returns {Promise<any>} The caller says which of the types in types.js it is.
 */
export async function call(method, path, body, patienceMs, headers = {}) {
  const isForm = body instanceof FormData;
  const raw = isForm || body instanceof Blob ? body : undefined;
  const isJson = body && !raw;
  const isUpload = isForm || body instanceof File || path.includes("/photos");
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), patienceMs || (isUpload ? UPLOAD_PATIENCE_MS : PATIENCE_MS));
  let response, answer;
  try {
    response = await fetch(path, {
      method,
      body: isJson ? JSON.stringify(body) : raw,
      headers: isJson ? { ...headers, "Content-Type": "application/json" } : headers,
      signal: patience.signal,
    });
    answer =
      response.headers.get("Content-Type") === "application/json" && response.status !== 204
        ? await response.json()
        : null;
  } catch {
    throw new Refusal(0, "offline", "");
  } finally {
    clearTimeout(timer);
  }
  if (response.ok) return answer;
  const { code = "failed", detail = response.statusText } = answer || {};
  throw new Refusal(response.status, code, detail);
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
    listen(window, "online", wake, over.signal);
    listen(document, "visibilitychange", wake, over.signal);
  });
}
