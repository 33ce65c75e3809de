/* The page: signing in, the feed, and keeping them fresh. The address's fragment holds the open verdict. */

import { call, get, latestOnly, token } from "./api.js";
import { LABELS, view } from "./detail.js";
import { OUTCOMES, caption, chart, counted, totals } from "./rates.js";

const { badge, el } = Keepword;
const REFRESH_MS = 5000;
const TYPING_MS = 250;

const $ = (id) => document.getElementById(id);
const fragment = () => new URLSearchParams(location.hash.slice(1));
const [forRates, forFeed, forDetail] = [latestOnly(), latestOnly(), latestOnly()];
let feed = { verdicts: [], next: null };
let paged = false; // once older pages are open, the feed stays still

function tell(id, text) {
  $(id).hidden = !text;
  $(id).textContent = text ?? "";
}

function signIn() {
  $("refused").hidden = !token.get();
  token.clear();
  $("console").hidden = true;
  $("sign-in").hidden = false;
  $("token").select();
}

const attempt = (work) => async (event) => {
  try {
    await work(event);
    tell("problem", null);
  } catch (error) {
    if (error.status !== 401) tell("problem", error.message);
    else if (token.get()) signIn();
  }
};

async function loadPolicy() {
  const { policy, file, error } = await get("policy");
  const count = ({ length }, noun) => length && `${length} ${noun}${length === 1 ? "" : "s"}`;
  $("mode").textContent = `${policy.mode} mode`;
  $("mode").className = `badge ${policy.mode === "monitor" ? "warn" : "good"}`;
  const about = [file, count(policy.rules, "rule"), count(policy.overrides, "override")];
  $("policy").textContent = about.filter(Boolean).join(" · ");
  tell("stale", error && `The policy file is bad, so the last good policy is in force.\n${error}`);
}

function loadRates() {
  const [minutes, step] = $("window").value.split(",").map(Number);
  const choose = (outcome) => {
    $("show").value = `outcome=${outcome}`;
    refilter();
  };
  return forRates(
    () => get(`rates?minutes=${minutes}&step=${step}`),
    ({ buckets }) => {
      const counts = counted(buckets);
      $("totals").replaceChildren(...totals(counts, choose));
      $("caption").textContent = caption(counts);
      $("chart").replaceChildren(...chart(buckets, step));
    },
  );
}

function row({ id, time, outcome, reason, session, model, label, reply, finding }) {
  const when = new Date(time * 1000);
  const today = when.toDateString() === new Date().toDateString();
  const link = el(
    "a",
    "row",
    el(
      "div",
      "bar",
      badge(outcome),
      el("span", "muted small grow line", session ?? model),
      label && el("span", `badge ${label === "right" ? "good" : "warn"}`, LABELS[label].toLowerCase()),
      el("span", "muted small", today ? when.toLocaleTimeString() : when.toLocaleString()),
    ),
    el("div", "line", finding?.later.text || reply || el("span", "muted", reason?.replaceAll("_", " ") ?? "Text not kept")),
    finding && el("div", "line muted", `against “${finding.earlier.text}”`),
  );
  link.href = `#${new URLSearchParams({ verdict: id })}`;
  link.setAttribute("aria-current", id === fragment().get("verdict"));
  return link;
}

function drawFeed() {
  const more = feed.next && Object.assign(el("button", "", "Older"), { onclick: attempt(() => loadFeed(feed.next)) });
  const empty = $("search").value ? "Nothing matches." : "Nothing here yet. New verdicts appear by themselves.";
  const rows = feed.verdicts.length ? feed.verdicts.map(row) : [el("p", "empty", empty)];
  const focused = $("feed").contains(document.activeElement) && document.activeElement.href;
  $("feed").replaceChildren(...rows, more || "");
  rows.find(({ href }) => href === focused)?.focus({ preventScroll: true });
}

function loadFeed(before) {
  const words = $("search").value.trim();
  const query = new URLSearchParams($("show").value);
  query.set("q", words);
  if (before) query.set("before", before);
  const byId = async () => ({ verdicts: [await get(`verdicts/${words}?wait=0`)].map(asRow), next: null });
  const asRow = (detail) => ({ ...detail, reply: detail.verdict?.original, finding: detail.verdict?.findings[0] });
  const search = () => get(`verdicts?${query}`);
  return forFeed(/^kw_[\w.]+$/.test(words) ? () => byId().catch(search) : search, (page) => {
    const fresh = { verdicts: [...(before ? feed.verdicts : []), ...page.verdicts], next: page.next };
    const same = fresh.verdicts.length && JSON.stringify(fresh) === JSON.stringify(feed);
    [feed, paged] = [fresh, Boolean(before)];
    if (!same) drawFeed();
    if (!fragment().has("verdict") && feed.verdicts.length) location.replace($("feed").firstChild.href);
  });
}

const actions = {
  attempt,
  changed: loadDetail,
  erased: async () => {
    history.replaceState(null, "", location.pathname);
    await Promise.all([loadDetail(), loadFeed()]);
  },
};

function loadDetail() {
  const id = fragment().get("verdict");
  const absent = (error) => (error.status === 404 ? error : Promise.reject(error));
  return forDetail(
    () => id && get(`verdicts/${encodeURIComponent(id)}?wait=0`).catch(absent),
    (detail) => {
      const hint = detail?.message ?? "Choose a verdict to read its conversation.";
      $("detail").replaceChildren(...(detail?.id ? view(detail, actions) : [el("p", "empty", hint)]));
      for (const listed of feed.verdicts) if (listed.id === detail?.id) listed.label = detail.label;
      drawFeed();
    },
  );
}

const refilter = attempt(() => loadFeed());
const refresh = attempt(() => Promise.all([loadPolicy(), loadRates(), paged || loadFeed()]));

const open = attempt(async () => {
  const given = fragment();
  if (given.has("token")) {
    token.set(given.get("token"));
    given.delete("token");
    history.replaceState(null, "", given.size ? `#${given}` : location.pathname);
  }
  if (!token.get()) return signIn();
  if ($("console").hidden) {
    $("sign-in").hidden = true;
    $("console").hidden = false;
    await refresh();
  }
  await loadDetail();
  $("detail").scrollTop = 0;
});

function move(by) {
  const rows = [...$("feed").querySelectorAll(".row")];
  const next = rows[rows.findIndex((each) => each.ariaCurrent === "true") + by];
  next?.scrollIntoView({ block: "nearest" });
  next?.click();
}

async function exportLabels() {
  const blob = await (await call("GET", "labels")).blob();
  if (!blob.size) throw new Error("There is nothing to export: mark some verdicts as right or as false alarms first.");
  const link = Object.assign(el("a"), { href: URL.createObjectURL(blob), download: "keepword-labels.jsonl" });
  link.click();
  URL.revokeObjectURL(link.href);
}

let typing;
$("outcomes").append(...OUTCOMES.map((outcome) => new Option(outcome, `outcome=${outcome}`)));
$("show").onchange = refilter;
$("search").oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(refilter, TYPING_MS);
};
$("window").onchange = attempt(loadRates);
$("export").onclick = attempt(exportLabels);
$("sign-out").onclick = () => {
  token.clear();
  location.replace(location.pathname);
};
$("sign-in").onsubmit = (event) => {
  event.preventDefault();
  token.set($("token").value);
  $("token").value = "";
  open();
};
addEventListener("hashchange", open);
addEventListener("keydown", (event) => {
  if (event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey) return;
  const press = () => $("detail").querySelector(`[data-key="${event.key}"]`)?.click();
  const action = { j: () => move(1), k: () => move(-1), r: press, f: press, "/": () => $("search").focus() }[event.key];
  if (action) event.preventDefault();
  action?.();
});
setInterval(() => document.hidden || $("console").hidden || refresh(), REFRESH_MS);
open();
