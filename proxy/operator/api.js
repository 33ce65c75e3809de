/* Calls to the operator API. The token lasts as long as the tab, and is never part of a request's address. */

const TOKEN = "keepword-token";

export const token = {
  get: () => sessionStorage.getItem(TOKEN),
  set: (value) => sessionStorage.setItem(TOKEN, value.trim().replace(/[^\x21-\x7e]/g, "?")),
  clear: () => sessionStorage.removeItem(TOKEN),
};

export async function call(method, path, body) {
  const headers = { authorization: `Bearer ${token.get()}`, "content-type": "application/json" };
  const response = await fetch(`v1/${path}`, { method, headers, body: body && JSON.stringify(body) }).catch(() => {
    throw new Error("The proxy does not answer.");
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => null);
  const message = answer?.error?.message ?? `The proxy answered ${response.status}.`;
  throw Object.assign(new Error(message), { status: response.status });
}

export const get = async (path) => (await call("GET", path)).json();

/** Runs `load`, then `show`, unless a later call has begun meanwhile: a slow answer must not replace a newer one. */
export function latestOnly() {
  let calls = 0;
  return async (load, show) => {
    const own = ++calls;
    const result = await load();
    if (own === calls) show(result);
  };
}
