/* Groups the report's findings by topic. A topic or a conversation is drawn only when it is opened. */
(() => {
  const { badge, el, findings, transcript } = Keepword;
  const OPEN_AT_FIRST = 50; // findings; past that, a section's topics start closed
  const cases = JSON.parse(document.getElementById("cases").textContent);

  function folded(className, summary, draw, open = false) {
    const details = el("details", className, summary);
    details.open = open;
    if (open) details.append(...draw());
    else details.addEventListener("toggle", () => details.append(...draw()), { once: true });
    return details;
  }

  function card({ session, file, line, model, action, messages, verdict }) {
    const where = [`${file}:${line}`, model, action].filter(Boolean).join(" · ");
    return el(
      "article",
      "card",
      el("div", "bar", badge(verdict.outcome), el("h3", "", session), el("span", "muted small", where)),
      findings(verdict),
      folded("", el("summary", "", verdict.repair ? "Conversation and repair" : "Conversation"), () => [
        transcript(messages, verdict),
      ]),
    );
  }

  function section(title, members) {
    const topics = [...Map.groupBy(members, ({ topic }) => topic.toLowerCase())];
    topics.sort((a, b) => b[1].length - a[1].length);
    const groups = topics.map(([topic, group]) => {
      const summary = el("summary", "", `${topic} `, el("span", "badge", group.length));
      return folded("topic", summary, () => group.map(card), members.length <= OPEN_AT_FIRST);
    });
    return members.length ? [el("h2", "", title), ...groups] : [];
  }

  function draw(query) {
    const words = ({ session, topic, verdict }) =>
      [session, topic, ...verdict.findings.flatMap(({ earlier, later }) => [earlier.text, later.text])].join("\n");
    const shown = cases.filter((each) => words(each).toLowerCase().includes(query.trim().toLowerCase()));
    const withOutcome = (outcome) => shown.filter(({ verdict }) => verdict.outcome === outcome);
    document.getElementById("findings").replaceChildren(
      ...section("Contradictions by topic", withOutcome("flagged")),
      ...section("Suspected, by topic", withOutcome("suspected")),
      ...(query && !shown.length ? [el("p", "muted", "Nothing matches.")] : []),
    );
  }

  document.getElementById("search").addEventListener("input", (event) => draw(event.target.value));
  draw("");
})();
