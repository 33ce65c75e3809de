/* The totals and the chart. */

const { el } = Keepword;

/** From the foot of a column up, so that the few findings share a baseline. */
export const OUTCOMES = ["flagged", "blocked", "repaired", "suspected", "unchecked", "pass"];

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const percent = (share) => share.toLocaleString([], { style: "percent", maximumSignificantDigits: 2 });
const clock = (seconds) => new Date(seconds * 1000).toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });

export function counted(buckets) {
  return Object.fromEntries(OUTCOMES.map((outcome) => [outcome, sum(buckets.map(({ counts }) => counts[outcome]))]));
}

export function totals(counts, choose) {
  const all = sum(Object.values(counts));
  return OUTCOMES.map((outcome) => {
    const count = counts[outcome];
    const share = count ? ` ${percent(count / all)}` : "";
    const button = el("button", `total ${outcome}`, el("div", "", outcome), el("strong", "", count.toLocaleString()), share);
    button.onclick = () => choose(outcome);
    return button;
  });
}

export function caption(counts) {
  const checked = sum(Object.values(counts)) - counts.unchecked;
  const found = counts.flagged + counts.blocked + counts.repaired;
  if (!checked) return "No reply was checked in this period.";
  return `Contradictions in ${found.toLocaleString()} of ${checked.toLocaleString()} checked replies (${percent(found / checked)})`;
}

export function chart(buckets, step) {
  const peak = Math.max(...buckets.map(({ counts }) => sum(Object.values(counts))));
  const columns = buckets.map(({ start, counts }) => {
    const present = OUTCOMES.filter((outcome) => counts[outcome]);
    const parts = present.map((outcome) => {
      const part = el("div", outcome);
      part.style.height = `${(100 * counts[outcome]) / peak}%`;
      return part;
    });
    const title = [clock(start), ...present.map((outcome) => `${counts[outcome]} ${outcome}`)].join("\n");
    return Object.assign(el("div", "column", ...parts), { title });
  });
  const scale = peak ? `${peak.toLocaleString()} ${step === 1 ? "a minute" : `in ${step} minutes`}` : "";
  const ticks = [clock(buckets[0].start), clock(buckets[buckets.length >> 1].start), "now"];
  return [
    el("div", "columns", el("span", "peak", scale), ...columns),
    el("div", "axis", ...ticks.map((tick) => el("span", "", tick))),
  ];
}
