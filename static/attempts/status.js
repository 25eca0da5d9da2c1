// The countdown, the warnings, and the truth about what is saved.
import { Trouble } from "./delivery.js";

const NOTICE_MS = 20_000;
const $ = (id) => document.getElementById(id);
const WARNING_MS = ($("clock").dataset.warning ?? 5) * 60_000;
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

// Setting the same text again would make a screen reader repeat it.
function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function digits(milliseconds) {
  const total = Math.max(0, Math.ceil(milliseconds / 1000));
  const [hours, minutes, seconds] = [total / 3600, (total / 60) % 60, total % 60].map(Math.floor);
  const two = (number) => String(number).padStart(2, "0");
  return hours ? `${hours}:${two(minutes)}:${two(seconds)}` : `${minutes}:${two(seconds)}`;
}

export class Status {
  #sitting;
  #clockHidden = false;
  #urgent = false;
  #deadline;
  #noticeTimer;

  constructor(sitting) {
    this.#sitting = sitting;
    this.#deadline = sitting.deadline;
    $("toggle-clock").addEventListener("click", () => {
      this.#clockHidden = !this.#clockHidden;
      this.draw();
    });
  }

  draw() {
    this.#warnOfTime();
    this.#drawClock();
    this.#drawSaving();
    this.#drawTrouble();
  }

  #warnOfTime() {
    const { remaining, deadline, clock, trouble } = this.#sitting;
    // A change to the device's clock looks like sleep, until the server has been asked.
    if (clock.isGuessing && !trouble) return;
    const urgent = remaining <= WARNING_MS;
    const added = Math.round((deadline - this.#deadline) / 60_000);
    if (added > 0) {
      this.#notify(`You have been given ${count(added, "more minute")}.`);
    } else if (remaining > 0 && (added < 0 || (urgent && !this.#urgent))) {
      const minutes = Math.ceil(remaining / 60_000);
      const left = `${count(minutes, "minute")} ${minutes === 1 ? "remains" : "remain"}.`;
      this.#notify(added < 0 ? `The time allowed has changed. ${left}` : left);
      this.#clockHidden = false;
    } else if (remaining <= 0 || (this.#urgent && !urgent)) {
      this.#notify("");
    }
    [this.#urgent, this.#deadline] = [urgent, deadline];
  }

  #notify(text) {
    say($("time-notice"), text);
    clearTimeout(this.#noticeTimer);
    if (text) this.#noticeTimer = setTimeout(() => this.#notify(""), NOTICE_MS);
  }

  #drawClock() {
    $("clock").classList.toggle("urgent", this.#urgent);
    $("time-left").toggleAttribute("hidden", this.#clockHidden);
    say($("time-left"), digits(this.#sitting.remaining));
    say($("clock-action"), this.#clockHidden ? "Show" : "Hide");
  }

  #drawSaving() {
    const { trouble, outbox, waiting } = this.#sitting;
    const { answers, others } = waiting;
    const what = answers ? count(answers, "answer") : count(others, "change");
    $("save-status").dataset.state = outbox.isEmpty ? "saved" : trouble ? "waiting" : "sending";
    say($("save-status"), outbox.isEmpty ? "Saved" : `${what} waiting`);
    let cause = this.#needsSignIn ? "you must sign in again" : "the server cannot be reached";
    if (trouble === Trouble.NOT_FOUND) cause = "the server does not have it";
    if (trouble === Trouble.ACCOUNT_GONE) cause = "your account is closed";
    if (trouble === Trouble.NEEDS_CODE) cause = "it needs the access code";
    const unsaved = outbox.isEmpty ? "" : `, with ${what} waiting`;
    say($("end-trouble"), trouble ? `The exam cannot end yet: ${cause}${unsaved}.` : "");
  }

  #drawTrouble() {
    const { trouble, outbox } = this.#sitting;
    $("trouble").toggleAttribute("hidden", !trouble);
    say($("trouble-text"), trouble ? this.#troubleMessage() : "");
    $("sign-in").toggleAttribute("hidden", !this.#needsSignIn);
    // Leaving this page would lose what storage could not keep.
    const target = outbox.survivesClosing ? "" : "_blank";
    if ($("sign-in").target !== target) $("sign-in").target = target;
  }

  get #needsSignIn() {
    return [Trouble.SIGNED_OUT, Trouble.OTHER_ACCOUNT].includes(this.#sitting.trouble);
  }

  #troubleMessage() {
    const { trouble, outbox, remaining, lateAnswersWait } = this.#sitting;
    if (trouble === Trouble.SIGNED_OUT) {
      return "You have been signed out. Your answers are kept, and are sent once you sign in.";
    }
    if (trouble === Trouble.ACCOUNT_GONE) {
      return "Your account has been deleted or made inactive, so nothing can be saved.";
    }
    if (trouble === Trouble.OTHER_ACCOUNT) {
      return "This browser is now signed in to another account. Your answers are kept for you.";
    }
    if (trouble === Trouble.NEEDS_CODE) return "Reload, and give the access code. Your answers are kept.";
    if (trouble === Trouble.NOT_FOUND) return "This exam has been deleted, so nothing can be saved.";
    const keeping = outbox.survivesClosing
      ? ": this device keeps your answers until it is back."
      : ", and keep this tab open: your browser cannot store answers.";
    if (remaining > 0) {
      const ifLate = " If that is after the deadline, they go to your instructor to accept.";
      return `No connection. Keep going${keeping}${lateAnswersWait ? ifLate : ""}`;
    }
    const opening = "Time looks to be up, but the server cannot be reached.";
    if (!this.#sitting.waiting.answers) return `${opening} Everything you answered was saved.`;
    const fate = lateAnswersWait ? "goes to your instructor to accept" : "will count";
    const how = outbox.survivesClosing
      ? "Leave this tab open, or open the site again later in this browser."
      : "Keep this tab open: your browser cannot store answers.";
    return `${opening} What you answered in time ${fate} once it is back. ${how}`;
  }
}
