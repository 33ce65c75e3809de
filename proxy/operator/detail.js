/* One verdict: its findings, its conversation, its label and its session's memory. */

import { call, get } from "./api.js";

const { badge, el, findings, transcript } = Keepword;

export const LABELS = { right: "Right", false_alarm: "False alarm", missed: "Missed" };
const HEADLINES = {
  pass: "Nothing found",
  suspected: "In doubt, and delivered",
  flagged: "A contradiction that was delivered",
  repaired: "A contradiction that was rewritten",
  blocked: "A reply that was held back",
  unchecked: "Not checked",
};
const STATUS_TONES = { standing: "good", superseded: "warn", abandoned: "" };

const sessionPath = ({ session, request_id, tenant }) =>
  `sessions/${encodeURIComponent(session ?? request_id)}?${new URLSearchParams({ tenant })}`;

function headline({ outcome, mode, reason }) {
  const enforceable = outcome === "flagged" && mode === "monitor" && reason === "contradiction";
  return enforceable ? "Delivered; block mode would have stopped it" : HEADLINES[outcome];
}

function labelButtons(detail, { changed, attempt }) {
  const wrong = detail.verdict.findings.length ? "false_alarm" : "missed";
  return ["right", wrong].map((label) => {
    const button = el("button", label === "right" ? "good" : "warn", LABELS[label]);
    button.dataset.key = label === "right" ? "r" : "f";
    button.setAttribute("aria-pressed", detail.label === label);
    button.onclick = attempt(async () => {
      await call("PUT", `verdicts/${detail.id}/label`, { label: detail.label === label ? null : label });
      await changed();
    });
    return button;
  });
}

function facts(detail) {
  const fact = (name, value) => value && el("span", "", `${name} `, el("code", "", value));
  const others = detail.others.map((id) =>
    Object.assign(el("a", "", `part ${Number(id.split(".")[1]) + 1}`), { href: `#${new URLSearchParams({ verdict: id })}` }),
  );
  return el(
    "div",
    "facts bar muted small",
    el("span", "", new Date(detail.time * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" })),
    fact("model", detail.model),
    fact("session", detail.session),
    fact("request", detail.request_id),
    ...others,
  );
}

/** What to change in the policy, for a verdict that the operator calls wrong. */
function advice({ label, verdict }) {
  const box = (text, yaml) => el("div", "advice", el("p", "", text), yaml && el("pre", "", yaml));
  if (label === "missed") return box("State the right answer under rules: in the policy, or raise its sensitivity.");
  if (label !== "false_alarm") return null;
  const { earlier } = verdict.findings[0];
  const topic = JSON.stringify(earlier.topic);
  if (earlier.source === "rule") return box("If the rule has exceptions, write them into its sentence in the policy.");
  if (!earlier.topic) return box("If false alarms are common, set this in the policy:", "sensitivity: low");
  if (earlier.source === "system") return box("To stop checking this topic, add it to the policy:", `ignore: [${topic}]`);
  return box("If this topic may change during a chat, add it to the policy:", `changeable: [${topic}]`);
}

function commitment({ turn, text, context, status, superseded_at }) {
  const fate = el("span", `badge ${STATUS_TONES[status]}`, status, superseded_at ? ` in turn ${superseded_at}` : "");
  const claim = el("td", "text", context && el("span", "muted", `${context} `), text);
  return el("tr", status, el("td", "muted", turn), claim, el("td", "num", fate));
}

function memory(detail) {
  const box = el("details", "memory", el("summary", "", "This session's commitments"));
  const load = async () => {
    const { commitments } = await get(sessionPath(detail));
    const head = el("tr", "", el("th", "", "Turn"), el("th", "", "Commitment"), el("th"));
    return commitments.length ? el("table", "", head, ...commitments.map(commitment)) : el("p", "muted", "None yet.");
  };
  const show = async () => box.append(await load().catch((error) => el("p", "muted", error.message)));
  box.addEventListener("toggle", show, { once: true });
  return box;
}

function eraseButton(detail, { erased, attempt }) {
  const what = detail.session ? "session" : "request";
  const button = el("button", "erase", `Erase this ${what}`);
  button.onclick = attempt(async () => {
    if (!confirm(`Erase this ${what}'s memory, verdicts and labels? This cannot be undone.`)) return;
    await call("DELETE", sessionPath(detail));
    await erased();
  });
  return button;
}

/** `actions` holds `changed()`, `erased()`, and `attempt(work)`, which makes a handler that shows its own failure. */
export function view(detail, actions) {
  const { verdict } = detail;
  const title = [badge(detail.outcome), el("h2", "grow", headline(detail))];
  const head = [el("header", "bar", ...title, ...(verdict ? labelButtons(detail, actions) : [])), facts(detail)];
  if (!verdict) {
    const gone = "Only this verdict's outcome is kept: its text has made room for newer ones, or was never stored.";
    return [...head, findings(detail), el("p", "empty", gone)];
  }
  return [
    ...head,
    findings(verdict),
    advice(detail),
    el("h3", "", "Conversation", detail.abridged && el("span", "muted", " (abridged)")),
    transcript(detail.messages, verdict),
    detail.session && memory(detail),
    eraseButton(detail, actions),
  ].filter(Boolean);
}
