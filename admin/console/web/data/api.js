// One request to the HTTP API.

const TIMEOUT_MS = 5000;

/** The server's refusal or, with status 0, its silence. */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {string} message
   * @param {string} [field] The setting or parameter at fault.
   */
  constructor(status, message, field) {
    super(message);
    this.status = status;
    this.field = field;
  }
}

/**
 * For a catch block: anything else is a bug, and is thrown on.
 * @param {unknown} error
 */
export function asApiError(error) {
  if (error instanceof ApiError) return error;
  throw error;
}

/**
 * @typedef {object} Call
 * @property {string} path Under api/v1/.
 * @property {string} [method]
 * @property {Record<string, string>} [query] Empty values are left out.
 * @property {object} [body]
 * @property {string} [ifMatch]
 */

/**
 * @param {Call} call
 * @param {string} token May be empty.
 * @returns {Promise<{body: any, etag: string}>}
 */
export async function request({ path, method = "GET", query = {}, body, ifMatch }, token) {
  const url = new URL(`api/v1/${path}`, location.href);
  for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, value);
  const headers = new Headers(ifMatch ? { "If-Match": ifMatch } : {});
  // A header holds bytes, and the server compares them with the token's UTF-8.
  const secret = String.fromCharCode(...new TextEncoder().encode(token));
  if (token) headers.set("Authorization", `Bearer ${secret}`);

  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const sent = fetch(url, { method, headers, signal, body: JSON.stringify(body) });
  const response = await sent.catch(() => {
    const doubt = method === "GET" ? "" : ", so check whether this took effect";
    throw new ApiError(0, `the service did not answer${doubt}`);
  });
  // What a proxy answers in the service's place is not JSON.
  const reply = await response.json().catch(() => null);
  if (response.ok && reply) return { body: reply, etag: response.headers.get("ETag") ?? "" };
  const detail = reply?.detail ?? `the reply, with status ${response.status}, cannot be read`;
  throw new ApiError(response.status, detail, reply?.field);
}
