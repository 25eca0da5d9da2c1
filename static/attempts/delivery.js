// One exchange with the server. The other side is examsim/attempts/protocol.py.
import { csrfToken, pageUser } from "../site/cookies.js";

// Characters of changes in one request: within what a beacon and the server will take.
const BATCH_SIZE = 15_000;

export const Trouble = {
  UNREACHABLE: "unreachable",
  SIGNED_OUT: "signed-out",
  ACCOUNT_GONE: "account-gone",
  OTHER_ACCOUNT: "other-account",
  NOT_FOUND: "not-found",
  NEEDS_CODE: "needs-code",
};

const address = (attempt) => `/attempts/${attempt}/sync/`;

async function request(verb, attempt, values) {
  // htmx queues the requests of one element, and a stuck request must not hold up the next.
  const source = Object.assign(document.createElement("div"), { hidden: true });
  source.dataset.silent = "";
  document.body.append(source);
  let xhr = null;
  try {
    const handler = (_, response) => (xhr = response.xhr);
    await htmx.ajax(verb, address(attempt), { source, values, handler });
  } catch {
    // No answer came.
  }
  source.remove();
  return xhr;
}

function nextBatch(outbox) {
  let size = 0;
  const fits = (change) => (size += JSON.stringify(change).length) <= BATCH_SIZE;
  // A long written answer goes by itself.
  return outbox.changes.filter((change, index) => fits(change) || index === 0);
}

function receiptIn(xhr, attempt) {
  try {
    const receipt = JSON.parse(xhr.responseText);
    return xhr.status === 200 && receipt.attempt === attempt ? receipt : null;
  } catch {
    return null;
  }
}

/**
 * Send what is waiting. Only a receipt empties the outbox: never a sign-in page or a proxy's.
 * Resolves to {receipt} or {trouble}.
 */
export async function deliver(attempt, outbox, { seconds = {}, end = "", all = false, known = "" } = {}) {
  const batch = nextBatch(outbox);
  const values = { changes: JSON.stringify(batch), seconds: JSON.stringify(seconds), known };
  if (all) values.all = "1";
  // The exam ends only in a request that carries every waiting answer.
  if (end && batch.length === outbox.changes.length) values.end = end;
  let xhr = await request("POST", attempt, values);
  if (xhr?.status === 403) {
    xhr = await request("GET", attempt); // Renews a lost CSRF cookie.
    if (xhr?.status === 204) xhr = await request("POST", attempt, values);
  }
  const receipt = xhr && receiptIn(xhr, attempt);
  if (!receipt) {
    if (xhr?.getResponseHeader("X-Account-Gone")) return { trouble: Trouble.ACCOUNT_GONE };
    const { SIGNED_OUT, NOT_FOUND, OTHER_ACCOUNT, NEEDS_CODE } = Trouble;
    const byStatus = { 401: SIGNED_OUT, 404: NOT_FOUND, 409: OTHER_ACCOUNT, 423: NEEDS_CODE };
    return { trouble: byStatus[xhr?.status] ?? Trouble.UNREACHABLE };
  }
  const early = batch.filter((change, i) => receipt.refused[i] === "future" && outbox.has(change));
  outbox.remove(batch);
  // Stamped while this device's clock was wrong: the same changes, by the server's clock.
  early.forEach((change, index) => {
    const held = receipt.items[change.position]?.stamps[change.field] ?? 0;
    outbox.add({ ...change, stamp: Math.max(receipt.now, held + 1) + index });
  });
  return { receipt };
}

/** A last try as the page goes away. No receipt comes, so the outbox keeps everything. */
export function deliverBlind(attempt, outbox, seconds) {
  const form = new FormData();
  form.set("csrfmiddlewaretoken", csrfToken());
  form.set("page_user", pageUser);
  form.set("changes", JSON.stringify(nextBatch(outbox)));
  form.set("seconds", JSON.stringify(seconds));
  navigator.sendBeacon(address(attempt), form);
}
