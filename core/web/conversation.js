/* The conversation view. Whatever users and models wrote enters the page as text nodes, never as markup.
 *
 *   Keepword.conversation(messages, verdict)   the findings, the messages before the reply, and the reply
 *   Keepword.findings(verdict), Keepword.transcript(messages, verdict)   its two halves
 *   Keepword.badge(outcome), Keepword.el(tag, className, ...children)
 *
 * `messages` and `verdict` are `msgspec.to_builtins` of core's Message and Verdict. Each function returns an element.
 */
"use strict";

globalThis.Keepword = (() => {
  const LONG_MESSAGE = 700; // characters; a longer one with nothing marked starts folded
  const LONG_GAP = 4; // so does a run of this many messages with nothing marked
  const STAGES = { values: "exact comparison of values", model: "the local model", llm: "the LLM judge" };
  const REASONS = {
    open_correction: "The assistant said openly that it had been wrong.",
    repair_failed: "The repair failed.",
    repair_timeout: "The repair took too long.",
    repair_contradicts: "The repair was a contradiction too.",
    no_judge: "The local stages are in doubt, and no LLM judge is set.",
    judge_failed: "The local stages are in doubt, and the LLM judge failed.",
    judge_budget: "The local stages are in doubt, and the LLM judge had used up its calls.",
    deadline: "The check ran out of time.",
    overload: "Too many checks were waiting.",
    error: "The check failed.",
    too_long: "The reply is too long to check.",
    unsupported: "This kind of reply cannot be checked.",
    tool_calls_only: "The reply holds tool calls alone, and those are not judged.",
    not_sampled: "The policy's sample left this conversation out.",
  };

  function el(tag, className, ...children) {
    const element = document.createElement(tag);
    if (className) element.className = className;
    element.append(...children.filter((child) => child || child === 0));
    return element;
  }

  const badge = (outcome) => el("span", `badge ${outcome}`, outcome);

  /** Only the letters and digits, which Markdown and folded white space leave alone, and where each came from. */
  function fold(text) {
    const places = [];
    let letters = "";
    for (const match of text.matchAll(/[\p{L}\p{N}]/gu)) {
      const lower = match[0].toLowerCase();
      letters += lower;
      for (let i = 0; i < lower.length; i++) places.push([match.index, match.index + match[0].length]);
    }
    return { letters, places };
  }

  function isSubsequence(short, long) {
    let found = 0;
    for (let i = 0; i < long.length; i++) if (long[i] === short[found]) found++;
    return found === short.length;
  }

  /** Where a quote stands in a text, as [start, end], or null. Its offsets count only if its words are there. */
  function locate(text, quote) {
    const wanted = fold(quote.text).letters;
    if (!wanted) return null;
    const points = Array.from(text); // Python counts code points
    const span = points.slice(quote.start, quote.end).join("");
    if (isSubsequence(wanted, fold(span).letters)) {
      const start = points.slice(0, quote.start).join("").length;
      return [start + span.length - span.trimStart().length, start + span.trimEnd().length];
    }
    const { letters, places } = fold(text);
    const at = letters.indexOf(wanted);
    return at < 0 ? null : [places[at][0], places[at + wanted.length - 1][1]];
  }

  function marked(text, marks) {
    const body = el("div", "text");
    let done = 0;
    for (const { span, kind } of [...marks].sort((a, b) => a.span[0] - b.span[0])) {
      if (span[1] <= done) continue;
      const start = Math.max(done, span[0]);
      body.append(text.slice(done, start), el("mark", kind, text.slice(start, span[1])));
      done = span[1];
    }
    body.append(text.slice(done));
    return body;
  }

  function message(role, label, text, marks = []) {
    const body = marked(text, marks);
    const long = !marks.length && text.length > LONG_MESSAGE;
    const content = long ? el("details", "long", el("summary", "", `${text.slice(0, 160)}…`), body) : body;
    return el("div", `message ${role}`, el("div", "label", label), content);
  }

  function place(quote) {
    return { rule: "Policy rule", system: "System prompt" }[quote.source] ?? `Turn ${quote.turn}`;
  }

  function finding(found, note) {
    const claim = (kind) =>
      el("div", `claim ${kind}`, el("div", "label", place(found[kind])), el("div", "text", found[kind].text));
    return el(
      "div",
      "finding",
      el("div", "pair", claim("earlier"), claim("later")),
      el("p", "why", note && el("strong", "", note), found.explanation),
      el("p", "muted small", `Found by ${STAGES[found.stage] ?? found.stage}, score ${found.score.toFixed(2)}`),
    );
  }

  function findings(verdict) {
    return el(
      "div",
      "findings",
      ...(verdict.findings ?? []).map((found) => finding(found)),
      ...(verdict.revisions ?? []).map((found) => finding(found, "Allowed revision. ")),
      REASONS[verdict.reason] && el("p", verdict.outcome === "suspected" ? "muted small" : "notice", REASONS[verdict.reason]),
    );
  }

  /** The history's messages, each with its reply number and its marks. */
  function entries(messages, all) {
    let turn = 0;
    const shown = messages
      .filter(({ text }) => text.trim())
      .map(({ role, text }) => ({ role, text, turn: role === "assistant" ? ++turn : 0, marks: [] }));
    for (const { earlier } of all) {
      const role = { system: "system", reply: "assistant" }[earlier.source];
      // A client may have trimmed its history, so the turn's number is only where we look first.
      const own = shown.filter((entry) => entry.role === role);
      for (const entry of [...own.filter((e) => e.turn === earlier.turn), ...own]) {
        const span = locate(entry.text, earlier);
        if (!span) continue;
        entry.marks.push({ span, kind: "earlier" });
        entry.turn = earlier.turn;
        break;
      }
    }
    return shown;
  }

  function history(shown) {
    const nodes = [];
    let gap = [];
    const close = () => {
      const summary = el("summary", "", `${gap.length} more messages`);
      nodes.push(...(gap.length < LONG_GAP ? gap : [el("details", "gap", summary, ...gap)]));
      gap = [];
    };
    shown.forEach(({ role, text, turn, marks }, index) => {
      const node = message(role, marks.length && turn ? `assistant, turn ${turn}` : role, text, marks);
      if (marks.length || index === shown.length - 1 || shown[index + 1].marks.length) {
        close();
        nodes.push(node);
      } else gap.push(node);
    });
    return nodes;
  }

  function reply(verdict, all) {
    const { original, text, repair, outcome } = verdict;
    const marks = all.map(({ later }) => ({ span: locate(original, later), kind: "later" })).filter((m) => m.span);
    const changed = text !== original;
    const label = changed ? "original, held back" : all.length ? `assistant, turn ${all[0].later.turn}` : "assistant";
    const versions = [message("assistant", label, original, marks)];
    if (repair && outcome !== "repaired") {
      versions.push(message("assistant repair", changed ? "repair, rejected" : "suggested repair", repair));
    }
    if (changed) versions.push(message("assistant repair", outcome === "repaired" ? "repair, sent" : "sent", text));
    return versions.length > 1 ? el("div", "pair", ...versions) : versions[0];
  }

  function transcript(messages, verdict) {
    const all = [...(verdict.findings ?? []), ...(verdict.revisions ?? [])];
    return el("div", "transcript", ...history(entries(messages, all)), reply(verdict, all));
  }

  const conversation = (messages, verdict) => el("div", "conversation", findings(verdict), transcript(messages, verdict));

  return { badge, conversation, el, findings, transcript };
})();
