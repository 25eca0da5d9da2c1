// Live tells the server which rows it has, and takes in only those that differ.
const live = document.getElementById("live");
const body = live.querySelector("tbody");

/** What is already right is left alone, so that a click or a selection on it is not lost. */
function update(old, fresh) {
  const parts = [...fresh.children];
  if (parts.length !== old.children.length) return old.replaceChildren(...parts);
  [...old.children].forEach((part, at) => part.isEqualNode(parts[at]) || part.replaceWith(parts[at]));
}

function takeRow(fresh) {
  const old = document.getElementById(fresh.id);
  if (!old) return body.append(fresh);
  old.dataset.version = fresh.dataset.version;
  update(old, fresh);
}

function arrange(memberIds) {
  const rows = memberIds.map((id) => document.getElementById(`row-${id}`));
  const kept = new Set(rows);
  for (const row of [...body.rows]) if (!kept.has(row)) row.remove();
  let next = body.firstElementChild;
  for (const row of rows) {
    if (row === next) next = row.nextElementSibling;
    else body.insertBefore(row, next);
  }
}

live.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.formData.set("rows", [...body.rows].map((row) => row.dataset.version).join(" "));
});

live.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (!detail.successful) return;
  const reply = new DOMParser().parseFromString(detail.xhr.response, "text/html");
  const changed = reply.querySelector("tbody");
  // A school's network may answer with a page of its own.
  if (!reply.getElementById("live-summary")) return;
  const focused = document.activeElement;
  for (const id of ["live-summary", "live-foot"]) {
    update(document.getElementById(id), reply.getElementById(id));
  }
  [...changed.rows].forEach(takeRow);
  if ("order" in changed.dataset) arrange(changed.dataset.order.split(" ").filter(Boolean));
  body.parentElement.hidden = !body.rows.length;
  if (focused !== document.activeElement) {
    document.getElementById(focused.id)?.focus({ preventScroll: true });
  }
});
