// An assignment's page before the start. It opens by the server's clock without a request, so that
// a whole class opening at once costs nothing, and only asks now and then whether it has changed.
import { ServerClock } from "../attempts/clock.js";

const TICK_MS = 250;
const CHECK_MS = 60_000;
// While it shows how little time is left, or the server does not answer.
const CLOSE_CHECK_MS = 20_000;
// The server is busiest just after the opening.
const RUSH_MS = 15_000;
const $ = (id) => document.getElementById(id);

const watcher = $("watcher");
const clock = new ServerClock(Number(watcher.dataset.now));
const title = document.title;
let wasWaiting = "waiting" in $("terms").dataset;
let [askedAt, dueAt] = [0, 0];

// Spread out, so that those who came together do not ask together.
function askWithin(milliseconds) {
  dueAt = performance.now() + milliseconds * (1 - Math.random() / 4);
}

function ask() {
  askedAt = performance.now();
  askWithin(CHECK_MS);
  htmx.trigger(watcher, "check");
}

function spell(milliseconds) {
  const seconds = Math.ceil(milliseconds / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (hours >= 48) return `${Math.floor(hours / 24)} days`;
  if (hours) return `${hours} h ${minutes} min`;
  return `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}

/** A screen reader would speak the same words again. */
function write(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

function draw() {
  if (!$("start")) return;
  const left = $("terms").dataset.opensAt - clock.now();
  // A leap of the device's clock may be sleep or a new setting. Only the server can tell.
  const isInDoubt = wasWaiting && clock.isGuessing;
  const isWaiting = "waiting" in $("terms").dataset && (left > 0 || isInDoubt);
  write("countdown", spell(Math.max(left, 0)));
  for (const part of document.querySelectorAll("[data-when]")) {
    part.hidden = (part.dataset.when === "waiting") !== isWaiting;
  }
  $("start").disabled = isWaiting;
  if (isWaiting === wasWaiting) return;
  wasWaiting = isWaiting;
  document.title = isWaiting ? title : `Open now: ${title}`;
  if (isWaiting) return;
  write("news", "The assignment is open. You can start now.");
  dueAt = Math.max(dueAt, performance.now() + RUSH_MS * (1 + Math.random()));
}

function tick() {
  if (clock.noticeLeap()) dueAt = 0;
  draw();
  if (performance.now() >= dueAt && !document.hidden) ask();
}

function showTrouble(name) {
  for (const notice of watcher.querySelectorAll("[data-trouble]")) {
    notice.hidden = notice.dataset.trouble !== name;
  }
  // Empty, it must leave no gap.
  watcher.classList.toggle("visually-hidden", !name);
}

const period = () => ("shrinking" in $("terms").dataset ? CLOSE_CHECK_MS : CHECK_MS);
const timeIn = (xhr) => Number(xhr.getResponseHeader("X-Server-Time"));

/** Without a reload, so that the focus and a typed code stay where they are. */
function watch() {
  watcher.addEventListener("htmx:configRequest", ({ detail }) => {
    detail.parameters.edition = $("terms").dataset.edition;
  });
  // A network's own sign-in page has none of this page's parts.
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    detail.shouldSwap &&= Boolean(timeIn(detail.xhr));
  });
  watcher.addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => {
    const now = timeIn(xhr);
    // site.js speaks of another account.
    const known = { 401: "signed-out", 404: "gone", 409: "" }[xhr.status];
    showTrouble(now ? "" : (known ?? "unreachable"));
    askWithin(now || known !== undefined ? period() : CLOSE_CHECK_MS);
    if (!now) return;
    clock.correct(now, askedAt);
    if (xhr.status === 200) write("news", $("about").querySelector(".lead").innerText);
    draw();
  });
  // The start is on its way, and needs the server more.
  document.addEventListener("submit", () => askWithin(CHECK_MS));
  addEventListener("online", () => (dueAt = 0));
  askWithin(period());
  setInterval(tick, TICK_MS);
  tick();
}

/** Into the browser's cache, so that none of them is fetched on the student's clock. */
function fetchRoomFiles() {
  for (const file of watcher.dataset.files.split(" ")) {
    fetch(file, { priority: "low" })
      .then((reply) => reply.blob())
      .catch(() => {});
  }
}

if ($("old-browser").hidden) {
  watch();
  fetchRoomFiles();
}
