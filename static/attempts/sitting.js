// An attempt as this page knows it: what the server holds, under what is still waiting to go.
// It sends, retries and keeps time, and fires "change". It draws nothing.
import { ServerClock } from "./clock.js";
import { deliver, deliverBlind, Trouble } from "./delivery.js";
import { Outbox } from "./outbox.js";
import { Pacer, PATIENCE_MS } from "./pacer.js";

// The longest silence in an assignment, so that extra time and messages show within a minute.
const HEARTBEAT_MS = 55_000;
// The same where there is no instructor. It is also how old the server's times on questions get.
const QUIET_HEARTBEAT_MS = 300_000;
// A page that Start has just led to is up to date, and others may still be waiting for theirs.
const AFTER_STARTING_MS = 15_000;
const FOLLOW_UP_MS = 300;
const LONGEST_RETRY_MS = 4000;

const BLANK = { response: "", flagged: false, struck: "", note: "", confidence: "", highlights: "" };
const blankItem = () => ({ ...BLANK, stamps: {} });

// The server's own rule: for each field, the highest stamp wins.
function merge(item, field, value, stamp) {
  if (stamp >= (item.stamps[field] ?? 0)) [item[field], item.stamps[field]] = [value, stamp];
}

export class Sitting extends EventTarget {
  trouble = null;
  messages = {};
  #ended = false;
  #held = {};
  #seconds = {};
  #secondsHeld = {};
  // A response that the student has not yet come to rest on.
  #passing = null;
  #handingIn = false;
  #timeWasUp = false;
  #wantsAll = false;
  #failures = 0;
  #heartbeatMs;
  #isFirstVisit;
  // How many saves the server had had, as of what is held.
  #known;
  #secondsSentAt = -Infinity;
  // Replies can overtake one another, so requests are numbered.
  #lastSent = 0;
  #lastAnswered = 0;
  #pacer = new Pacer(() => this.send());

  constructor(user, state, journal) {
    super();
    this.id = state.attempt;
    this.deadline = state.deadline;
    this.outbox = new Outbox(user, this.id);
    this.clock = new ServerClock(state.now);
    this.lateAnswersWait = state.late === "waits";
    this.#heartbeatMs = this.lateAnswersWait ? HEARTBEAT_MS : QUIET_HEARTBEAT_MS;
    this.#known = state.saves;
    this.#isFirstVisit = !journal && state.saves === 0;
    if (journal) {
      this.outbox.restore(journal.changes);
      this.#absorb({ ended: false, items: journal.held });
      this.#seconds = journal.seconds;
      this.messages = journal.messages ?? {};
    }
    this.#absorb(state);
  }

  /** All that is needed to carry on after a reload, with no server. */
  journal() {
    const now = this.clock.now();
    return {
      id: this.id,
      now,
      skew: now - Date.now(),
      deadline: this.deadline,
      held: this.#held,
      messages: this.messages,
      changes: this.outbox.changes,
      seconds: this.#seconds,
      unsavedSeconds: this.#unsavedSeconds(),
    };
  }

  start() {
    const catchUp = () => this.catchUp();
    const leave = () => this.#leave();
    addEventListener("online", catchUp);
    addEventListener("focus", catchUp);
    addEventListener("pagehide", leave);
    document.addEventListener("visibilitychange", () => (document.hidden ? leave() : catchUp()));
    addEventListener("beforeunload", (event) => {
      if (!this.outbox.survivesClosing) event.preventDefault();
    });
    // Another tab has made a change, which it is left to send, or has had its receipt.
    addEventListener("storage", ({ key, newValue }) => {
      if (!this.outbox.owns(key)) return;
      this.outbox.load();
      this.catchUp(newValue ? PATIENCE_MS : 0);
      this.#changed();
    });
    const hasJustStarted = document.referrer && this.#isFirstVisit && this.outbox.isEmpty;
    this.catchUp(hasJustStarted ? AFTER_STARTING_MS : 0);
  }

  /** Call a few times a second. */
  tick() {
    if (this.clock.noticeLeap()) this.catchUp();
    const timeIsUp = this.remaining <= 0;
    const hasJustRunOut = timeIsUp && !this.#timeWasUp;
    this.#timeWasUp = timeIsUp;
    if (!hasJustRunOut) return;
    this.settle();
    this.#pacer.within(0);
  }

  get remaining() {
    return this.deadline - this.clock.now();
  }

  /** The server has ended it, and nothing is left to send. */
  get isOver() {
    return this.#ended && this.outbox.isEmpty;
  }

  /** The server can be reached, but will not take this page's changes. */
  get isLockedOut() {
    return Boolean(this.trouble) && this.trouble !== Trouble.UNREACHABLE;
  }

  /** Gives a function from a position to its item. */
  items() {
    const items = structuredClone(this.#held);
    for (const { position, field, value, stamp } of this.outbox.changes) {
      merge((items[position] ??= blankItem()), field, value, stamp);
    }
    return (position) => items[position] ?? blankItem();
  }

  /** How many questions have an answer waiting, and how many other changes there are. */
  get waiting() {
    const answers = this.outbox.changes.filter(({ field }) => field === "response");
    return {
      answers: new Set(answers.map(({ position }) => position)).size,
      others: this.outbox.changes.length - answers.length,
    };
  }

  /** A `passing` response counts like any other, but is no change of mind until it is settled. */
  set(position, field, value, { delay = 0, passing = false } = {}) {
    if (this.items()(position)[field] === value) return;
    this.tick();
    if (field === "response" && this.#passing?.position !== position) this.settle();
    const stamp = Math.max(this.clock.now(), (this.items()(position).stamps[field] ?? 0) + 1);
    const change = { position, field, value, stamp, ...(passing && { passing }) };
    if (field === "response") this.#passing = passing ? change : null;
    this.#post(change, delay);
  }

  settle() {
    if (!this.#passing) return;
    const { position, field, value, stamp } = this.#passing;
    this.#passing = null;
    // As of when it was given, which may have been just before the deadline.
    this.#post({ position, field, value, stamp: stamp + 1 }, 0);
  }

  #post(change, delay) {
    this.outbox.add(change);
    this.#pacer.within(delay);
    this.#changed();
  }

  /** Time on a question travels with the next change, and never causes a request. */
  spend(position, seconds) {
    this.#seconds[position] = (this.#seconds[position] ?? 0) + seconds;
  }

  dismiss(id) {
    this.messages[id].dismissed = true;
    this.#changed();
  }

  /** Keeps trying until it works or is called off with `false`. */
  handIn(wanted = true) {
    this.#handingIn = wanted;
    if (wanted) this.#pacer.within(0);
  }

  /** Ask for every item, since any may have changed elsewhere. */
  catchUp(delay = 0) {
    this.#wantsAll = true;
    this.#pacer.within(delay);
  }

  /** Sends the times too, as before discarding. */
  flush() {
    this.#wantsAll = true;
    return this.send();
  }

  /** One exchange with the server, now. It asks for the next if one is needed. */
  async send() {
    if (this.isOver) return;
    const [number, sentAt] = [++this.#lastSent, performance.now()];
    const message = this.#message(sentAt);
    this.#wantsAll = false;
    if (message.end) this.outbox.load();
    // At the end there is no time to wait for a stuck request to give up.
    if (message.end && !this.outbox.isEmpty) this.#pacer.within(PATIENCE_MS);

    const { receipt, trouble = null } = await deliver(this.id, this.outbox, message);
    if (receipt && message.seconds) this.#secondsSentAt = sentAt;
    if (receipt) this.#absorb(receipt);
    else this.#wantsAll ||= message.all;
    if (number > this.#lastAnswered) {
      this.#lastAnswered = number;
      this.trouble = trouble;
      this.#failures = trouble ? this.#failures + 1 : 0;
      if (receipt) {
        this.deadline = receipt.deadline;
        this.#known = receipt.saves;
        this.clock.correct(receipt.now, sentAt);
      }
    }
    // Set after the reply: a background tab delays a chain of timers by a minute, but not one timer.
    this.#pacer.within(this.#pause(performance.now() - sentAt));
    this.#changed();
  }

  /** A heartbeat leaves the times out while they are recent, so that the server need not write. */
  #message(now) {
    const [end, all] = [this.#end, this.#wantsAll || this.#known === undefined];
    const isHeartbeat = this.outbox.isEmpty && !end && !all;
    const canWait = isHeartbeat && now - this.#secondsSentAt < QUIET_HEARTBEAT_MS;
    return { seconds: canWait ? undefined : this.#unsavedSeconds(), end, all, known: this.#known };
  }

  get #end() {
    if (this.#handingIn) return "now";
    return this.remaining <= 0 ? "time" : "";
  }

  #pause(sinceSent) {
    if (this.trouble) {
      // Spread out, so that a whole class does not return at the same instant.
      const longest = Math.min(500 * 2 ** this.#failures, LONGEST_RETRY_MS);
      return longest * (0.5 + Math.random() / 2);
    }
    return this.#end || !this.outbox.isEmpty ? FOLLOW_UP_MS : this.#heartbeatMs - sinceSent;
  }

  #absorb({ ended, items, messages = [] }) {
    for (const message of messages) this.messages[message.id] ??= message;
    this.#ended ||= ended;
    for (const [position, theirs] of Object.entries(items)) {
      const ours = (this.#held[position] ??= blankItem());
      // A journal that an earlier version wrote has fewer fields.
      for (const [field, blank] of Object.entries(BLANK)) {
        merge(ours, field, theirs[field] ?? blank, theirs.stamps[field] ?? 0);
      }
      if (theirs.seconds === undefined) continue;
      this.#seconds[position] = Math.max(this.#seconds[position] ?? 0, theirs.seconds);
      this.#secondsHeld[position] = theirs.seconds;
    }
  }

  /** Zero is sent too, the first time: it tells the server that the question was shown. */
  #unsavedSeconds() {
    const totals = Object.entries(this.#seconds).map(([at, spent]) => [at, Math.floor(spent)]);
    return Object.fromEntries(totals.filter(([at, spent]) => spent !== this.#secondsHeld[at]));
  }

  #leave() {
    this.settle();
    if (!this.#ended) deliverBlind(this.id, this.outbox, this.#unsavedSeconds());
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}
