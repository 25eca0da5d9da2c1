// What every page does.
import { csrfToken, keepCookie, pageUser } from "./cookies.js";
import { clearToast, showToast } from "./toast.js";

const DOUBLE_CLICK_MS = 700;
const OTHER_ACCOUNT =
  "This browser is now signed in to another account. Sign in as yourself to carry on here.";
const root = document.documentElement;

keepCookie("time_zone", Intl.DateTimeFormat().resolvedOptions().timeZone);

document.addEventListener("change", ({ target }) => {
  const attribute = { scheme: "theme", text_size: "textSize" }[target.name];
  if (attribute) {
    root.dataset[attribute] = target.value;
    keepCookie(target.name, target.value);
  }
});

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  const { opens, copies } = button.dataset;
  if (opens) document.getElementById(opens).showModal();
  if ("prints" in button.dataset) print();
  if (copies) {
    document.getElementById(copies).select();
    // The clipboard API is missing over plain HTTP, which is how a classroom is often served.
    if (document.execCommand("copy")) button.textContent = "Copied";
  }
});

// A double click must not make two classes, or lose the one page that shows new passwords.
function isDoubleClick({ target: form, submitter, timeStamp }) {
  if ((submitter?.formMethod || form.method) !== "post") return false;
  const again = timeStamp - form.dataset.sentAt < DOUBLE_CLICK_MS;
  form.dataset.sentAt = timeStamp;
  return again;
}

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if ((question && !confirm(question)) || isDoubleClick(event)) event.preventDefault();
  const token = event.target.elements.csrfmiddlewaretoken;
  if (token && csrfToken()) token.value = csrfToken();
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRFToken"] = csrfToken();
  detail.headers["X-Page-User"] = pageUser;
  // A token in the form would take precedence, and may be stale. None belongs in an address.
  for (const name of ["csrfmiddlewaretoken", "page_user", "page_id"]) detail.formData.delete(name);
});

const isAnothers = (xhr) => xhr.getResponseHeader("X-Other-Account");

// htmx is silent about failure. Saves from the exam room report their own.
for (const name of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(name, ({ target, detail }) => {
    if ("silent" in target.dataset || isAnothers(detail.xhr)) return;
    const signIn = detail.xhr.getResponseHeader("X-Sign-In");
    if (detail.xhr.getResponseHeader("X-Account-Gone")) {
      showToast("Your account has been deleted or made inactive, so that was not saved.");
    } else if (detail.xhr.status === 404) {
      showToast("That is no longer there. It may have been deleted since you opened this page.");
    } else if (signIn) {
      const link = { href: signIn, target: "_blank", textContent: "Sign in, then try again." };
      showToast("You have been signed out, so that was not saved.", link);
    } else if (detail.xhr.status) {
      showToast("The server could not do that. Try again, or reload the page.");
    } else {
      showToast("That did not reach the server. Check your connection and try again.");
    }
  });
}
document.addEventListener("htmx:afterSwap", clearToast);

// Even for a silent request. The exam room says so itself.
document.addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => {
  if (document.body.dataset.sitting) return;
  const isShown = document.getElementById("toast").textContent === OTHER_ACCOUNT;
  if (isAnothers(xhr) && !isShown) showToast(OTHER_ACCOUNT);
  else if (isShown && xhr.status === 200) clearToast();
});

// Back can restore a page from memory, clock and all.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
