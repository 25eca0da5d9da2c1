// The exam room: moving between questions, and turning what the student does into changes.
import { isAnswer, isTypedInto, kindOf, loadKinds } from "../questions/kinds/index.js";
import { isPassingOver, press } from "./deliberate.js";
import { isFile } from "./keeping.js";
import { digitOf, onShortcut, optionFor } from "./keyboard.js";
import { Navigator } from "./navigator.js";
import { resume } from "./resuming.js";
import { Status } from "./status.js";

const REVIEW = 0;
const TICK_MS = 250;
const JOURNAL_MS = 2000;
const TYPING_PAUSE_MS = 1000;
const $ = (id) => document.getElementById(id);

const questions = [...document.querySelectorAll("section.question")];
const [{ sitting, place, keep }] = await Promise.all([resume(), loadKinds(questions)]);
const status = new Status(sitting);
const grid = new Navigator(questions);
const levels = [...$("confidence").querySelectorAll("button")];
const endLabel = $("confirm-end").textContent;

// The position on the screen, or REVIEW.
let current = REVIEW;
// The group and positions that Previous and Next move through, when the final review set them.
let walk = null;
let lastTick = performance.now();
// What the arrow keys have reached, or is being typed into, until the student rests on it.
let reached = null;
// Null until its script has come.
let highlighter = null;
let highlighterLoad = null;

const question = () => questions[current - 1];
const item = () => sitting.items()(current);
const route = () => walk?.positions ?? grid.positions("all");
const without = (letters, letter) => letters.replace(letter, "");

function draw() {
  grid.draw(sitting.items(), current);
  status.draw();
  if (current !== REVIEW) drawQuestion();
}

function drawQuestion() {
  const { response, struck, flagged, note, confidence } = item();
  kindOf(question()).show(question(), response);
  for (const button of question().querySelectorAll(".strike")) {
    button.setAttribute("aria-pressed", struck.includes(button.value));
    button.parentElement.classList.toggle("struck", struck.includes(button.value));
  }
  $("flag").setAttribute("aria-pressed", flagged);
  for (const level of levels) level.setAttribute("aria-pressed", level.value === confidence);
  highlighter?.draw();
  $("clear").disabled = !response;
  // One slip must not wipe out what took long to type.
  $("clear").hidden = [...question().querySelectorAll("[data-part]")].some(isTypedInto);
  if ($("note").value !== note && document.activeElement !== $("note")) $("note").value = note;
  if (note) $("note-field").hidden = false;
  $("previous").disabled = current === route()[0] && !walk;
  $("next").textContent = current === route().at(-1) ? "Review" : "Next";
  const place = `${route().indexOf(current) + 1} of ${route().length}`;
  $("walk").textContent = walk ? `Reviewing ${walk.group}: ${place}` : "";
}

async function onChange() {
  draw();
  const kept = keep(current);
  if (!sitting.isOver) return;
  // Once only: asking again would restart a slow load of the result.
  sitting.removeEventListener("change", onChange);
  await kept;
  location.replace(document.body.dataset.result);
}

function goTo(position, { focus = true } = {}) {
  rest();
  countTime();
  current = position;
  questions.forEach((section, index) => (section.hidden = index + 1 !== position));
  const isStillShown = showScenario();
  $("final-review").hidden = position !== REVIEW;
  $("controls").hidden = $("question-tools").hidden = position === REVIEW;
  $("note-field").hidden = true;
  $("note").value = position === REVIEW ? "" : item().note;
  grid.close();
  if (position === REVIEW) {
    walk = null;
    sitting.catchUp();
  }
  history.replaceState(null, "", position === REVIEW ? "#review" : `#${position}`);
  countTime();
  draw();
  keep(current);
  if (focus) (question() ?? $("final-review")).querySelector("h2").focus({ preventScroll: true });
  scrollTo(0, 0);
  // On a phone it is above the question, and has been read.
  if (isStillShown && question().offsetTop > innerHeight / 2) question().scrollIntoView();
}

/** One passage serves all the questions that follow it, and keeps its scrolling. True if it stays. */
function showScenario() {
  let own = question()?.hasAttribute("data-in-scenario") ? question() : null;
  while (own && !own.matches(".beside")) own = own.previousElementSibling;
  const stays = own?.hidden === false;
  for (const passage of document.querySelectorAll(".beside")) passage.hidden = passage !== own;
  document.body.classList.toggle("with-scenario", Boolean(own));
  highlighter?.show(current, question());
  return stays;
}

async function fetchHighlighter() {
  try {
    // A browser never tries a failed import again, so the files are fetched first.
    const files = $("highlight").dataset.files.split(" ");
    const replies = await Promise.all(files.map((file) => fetch(file)));
    await Promise.all(replies.map((reply) => (isFile(reply) ? reply.blob() : Promise.reject())));
    const { Highlighter } = await import("./highlighter.js");
    highlighter = new Highlighter(sitting, current, question());
  } catch {
    highlighterLoad = null;
  }
}

const loadHighlighter = () => (highlighterLoad ??= fetchHighlighter());

async function highlight({ byKey }) {
  await loadHighlighter();
  if (highlighter) highlighter.press({ byKey });
  else $("highlight-hint").textContent = "Highlighting will work once the connection is back.";
}

function step(direction) {
  if (current === REVIEW) return direction < 0 && goTo(questions.length);
  const next = route()[route().indexOf(current) + direction];
  if (next || direction > 0 || walk) goTo(next ?? REVIEW);
}

function countTime() {
  // A long gap is sleep or a frozen tab, not thought.
  const seconds = Math.min(performance.now() - lastTick, 2000) / 1000;
  lastTick = performance.now();
  if (current !== REVIEW && !document.hidden) sitting.spend(current, seconds);
}

function answer(control) {
  const kind = kindOf(question());
  if (!kind.admit(question(), control)) return;
  reached = control;
  const delay = isTypedInto(control) ? TYPING_PAUSE_MS : 0;
  const passing = isTypedInto(control) || isPassingOver();
  sitting.set(current, "response", kind.read(question()), { passing, delay });
  if (!passing) rest();
}

function rest() {
  const input = reached;
  reached = null;
  sitting.settle();
  if (input?.checked) sitting.set(current, "struck", without(item().struck, input.value));
}

function strike(letter) {
  const { struck, response } = item();
  if (struck.includes(letter)) return sitting.set(current, "struck", without(struck, letter));
  sitting.set(current, "struck", [...struck, letter].sort().join(""));
  if (!response.includes(letter)) return;
  sitting.set(current, "response", without(response, letter));
  question().querySelector("output").textContent = `You had chosen ${letter}. It has been cleared.`;
}

const toggleLevel = (level) =>
  sitting.set(current, "confidence", level === item().confidence ? "" : level);

/** After the last level comes none. */
function nextLevel() {
  const index = levels.findIndex(({ value }) => value === item().confidence);
  press(levels[index + 1] ?? levels[index]);
}

const openNavigator = () => grid.open(Math.max(current, 1));

async function discard() {
  // Sent first, so that the questions that were shown count as seen.
  await sitting.flush();
  $("discard-trouble").hidden = !sitting.trouble;
  if (!sitting.trouble && $("discard-dialog").open) $("discard-form").requestSubmit();
}

const clicks = {
  previous: () => step(-1),
  next: () => step(1),
  flag: () => sitting.set(current, "flagged", !item().flagged),
  clear: () => {
    if ($("clear").hidden) return;
    sitting.set(current, "response", "");
    question().querySelector("h2").focus({ preventScroll: true });
  },
  "add-note": () => {
    $("note-field").hidden = false;
    $("note").focus();
  },
  "open-navigator": openNavigator,
  "open-review": () => goTo(REVIEW),
  "confirm-end": () => {
    $("confirm-end").textContent = "Ending…";
    sitting.handIn();
  },
  "confirm-discard": discard,
};

document.addEventListener("click", ({ target, detail }) => {
  const button = target.closest("button");
  if (!button) return;
  clicks[button.id]?.();
  if (button.matches(".strike")) strike(button.value);
  if (button.matches("[data-highlights]")) highlight({ byKey: !detail });
  if (levels.includes(button)) toggleLevel(button.value);
  if (button.dataset.goTo) {
    walk = null;
    goTo(Number(button.dataset.goTo));
  }
  if (button.dataset.walk) {
    walk = { group: button.dataset.walk, positions: grid.positions(button.dataset.walk) };
    goTo(walk.positions[0]);
  }
});
document.addEventListener("input", ({ target }) => {
  if (isAnswer(target) && question()?.contains(target)) answer(target);
});
document.addEventListener("focusin", ({ target }) => isAnswer(target) || rest());
document.addEventListener("keydown", ({ key, target, isComposing }) => {
  const isLeaving = key === "Escape" && !isComposing && target.matches("[data-part]");
  if (isLeaving) question().querySelector("h2").focus({ preventScroll: true });
});
$("note").addEventListener("input", () => {
  sitting.set(current, "note", $("note").value, { delay: TYPING_PAUSE_MS });
});
$("note").addEventListener("keydown", ({ key }) => key === "Escape" && $("add-note").focus());
$("end-dialog").addEventListener("close", () => {
  sitting.handIn(false);
  $("confirm-end").textContent = endLabel;
});

const anywhere = {
  n: clicks.next,
  arrowright: clicks.next,
  p: clicks.previous,
  arrowleft: clicks.previous,
  g: openNavigator,
  r: clicks["open-review"],
  t: () => press($("toggle-clock")),
  s: () => $("display-dialog").showModal(),
  "?": () => $("help-dialog").showModal(),
};
const onQuestion = {
  f: () => press($("flag")),
  x: clicks.clear,
  w: clicks["add-note"],
  u: nextLevel,
  h: () => highlight({ byKey: true }),
  k: () => $("open-calculator")?.click(),
};

onShortcut((event) => {
  const key = event.key.toLowerCase();
  const isNavigating = Boolean(event.target.closest("#navigator"));
  if (isNavigating && digitOf(event)) {
    grid.seek(digitOf(event));
    return true;
  }
  const isAnswering = question() && !isNavigating;
  const action = anywhere[key] ?? (isAnswering && onQuestion[key]);
  const input = isAnswering && optionFor(event, question());
  if (action) action();
  else if (input && event.shiftKey) press(input.closest(".choice").querySelector(".strike"));
  else if (input) press(input);
  return Boolean(action || input);
});

function firstScreen() {
  if (location.hash === "#review") return REVIEW;
  const named = location.hash ? Number(location.hash.slice(1)) : place;
  if (named === REVIEW) return REVIEW;
  grid.draw(sitting.items(), REVIEW);
  return questions[named - 1] ? named : (grid.positions("incomplete")[0] ?? REVIEW);
}

sitting.addEventListener("change", onChange);
$("loading").remove();
goTo(firstScreen(), { focus: false });
sitting.start();
if ($("messages")) import("./messages.js").then(({ showMessages }) => showMessages(sitting));
if (questions.some((_, index) => sitting.items()(index + 1).highlights)) loadHighlighter();
// Left out of the first load, but fetched early enough to be in the copy that an outage needs.
for (const name of ["pointerdown", "keydown"]) addEventListener(name, loadHighlighter);
setInterval(() => {
  countTime();
  sitting.tick();
  status.draw();
}, TICK_MS);
setInterval(() => document.hidden || keep(current), JOURNAL_MS);
addEventListener("pagehide", () => keep(current));
