"use strict";

// In the order of enum tine_outcome. Cases are listed by rank.
const OUTCOMES = [
  { name: "PASSED", tone: "good", rank: 5 },
  { name: "FAILED", tone: "bad", rank: 0 },
  { name: "ERROR", tone: "bad", rank: 0 },
  { name: "SKIPPED", tone: "odd", rank: 4 },
  { name: "XFAIL", tone: "odd", rank: 3 },
  { name: "XPASS", tone: "bad", rank: 0 },
  { name: "FLAKY", tone: "odd", rank: 1 },
];
const SLOWER_RANK = 2;
const MACHINE_COLOURS = ["#2f7ed8", "#d9730d", "#8f5bd6", "#12a594", "#d6409f", "#7c8794"];
const FILTERS = ["search", "outcome", "marker", "order"];
const PAGE_SIZE = 200;
const FEWEST_CHARTS = 6;
const TIMES_IN_WORDS = 3;

const byId = (id) => document.getElementById(id);

// Strings among the children become text nodes, never markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
  made.append(...children);
  return made;
}

function formatTime(seconds) {
  const units = [[1, "s"], [1e-3, "ms"], [1e-6, "µs"]];
  const [size, unit] = units.find(([least]) => seconds >= least) ?? [1e-9, "ns"];
  return `${Number((seconds / size).toPrecision(3))} ${unit}`;
}

const formatDate = (started) => new Date(started * 1000).toLocaleString();
const formatCount = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const toneOfRun = (run) => (run.status === 0 ? "good" : "bad");
const suiteOf = (id) => id.match(/^.*?::/)?.[0] ?? "";
const isFailure = (test) => test.outcome.tone === "bad";

// An id that must wrap does so between its words.
function idElement(id) {
  const wrappable = (text) => text.split(/(?<=::|[/_])|(?=\[)/).flatMap((word) => [word, element("wbr")]);
  const suite = suiteOf(id);
  return element("span", { className: "id" },
    element("span", { className: "suite" }, ...wrappable(suite)), ...wrappable(id.slice(suite.length)));
}

// Data

function readLines(id) {
  return JSON.parse(`[${byId(id).textContent.trim().replaceAll("\n", ",")}]`);
}

function readCase([id, outcome, nanoseconds, extras = {}]) {
  return {
    id, reason: "", details: "", attachments: [], trends: [], ...extras,
    outcome: OUTCOMES[outcome],
    rank: OUTCOMES[outcome].rank,
    seconds: nanoseconds / 1e9,
    markers: extras.markers?.split(" ") ?? [],
  };
}

function readRun(end, lines) {
  const run = { history: [], trends: [], ...end };
  run.cases = lines.filter(Array.isArray).map(readCase);
  run.notices = lines.filter((line) => !Array.isArray(line));
  run.trends = run.trends.filter((trend) => trend.change || trend.times.some((time) => time !== null));
  for (const trend of run.trends) {
    trend.test = run.cases[trend.position];
    trend.test.trends.push(trend);
    if (trend.change === "slower") {
      trend.test.rank = SLOWER_RANK;
    }
  }
  run.cases.sort((left, right) => left.rank - right.rank);
  return run;
}

function readRuns() {
  const lines = readLines("lines");
  return readLines("ends").map((run, index, ends) =>
    readRun(run, lines.slice(ends[index - 1]?.end ?? 0, run.end)));
}

const runs = readRuns();
const machines = [...new Set(runs.flatMap((run) => [run, ...run.history]).map((r) => r.machine))];
const colourOf = (machine) => MACHINE_COLOURS[machines.indexOf(machine) % MACHINE_COLOURS.length];
let current;
let matches = [];

// Trends

function trendInWords({ label, change, seconds, was, samples }) {
  const name = label === null ? "" : `"${label}" `;
  const mean = label === null && samples > 1 ? ` (the mean of ${samples})` : "";
  const before = was === null ? "" : `, was ${formatTime(was)}`;
  return `${name}${change ? `${change}: ` : ""}${formatTime(seconds)}${mean}${before}`;
}

function picture(points, lines) {
  const highest = Math.max(1e-12, ...points.map((point) => point.seconds));
  points.forEach((point, index) => {
    point.x = 60 + (250 * index) / Math.max(1, points.length - 1);
    point.y = 62 - (52 * point.seconds) / highest;
  });
  const curves = lines.map((line) => shape("polyline", {
    points: line.map(({ x, y }) => `${x},${y}`).join(" "),
    stroke: colourOf(line[0].machine),
    fill: "none",
  }));
  const dots = points.map((point) => {
    const words = [formatTime(point.seconds), point.machine, point.commit, formatDate(point.started)];
    const r = point.started === current.started ? 4 : 2.5;
    return shape("circle", { cx: point.x, cy: point.y, r, fill: colourOf(point.machine) },
      shape("title", {}, words.filter(Boolean).join(" · ")));
  });
  return shape("svg", { viewBox: "0 0 320 70", "aria-hidden": true },
    shape("text", { x: 4, y: 14 }, formatTime(highest)), shape("text", { x: 4, y: 65 }, "0"),
    ...curves, ...dots);
}

function lineInWords(line) {
  const times = line.slice(-TIMES_IN_WORDS).map((point) => formatTime(point.seconds)).join(", ");
  return element("p", { className: "aside" },
    element("span", { style: `color: ${colourOf(line[0].machine)}` }, "● "),
    `${line[0].machine}: ${line.length > TIMES_IN_WORDS ? "… " : ""}${times}`);
}

function chart(caption, seconds, times) {
  const points = current.history
    .map((run, index) => ({ ...run, seconds: times[index] }))
    .filter((point) => point.seconds !== null)
    .concat({ started: current.started, machine: current.machine, commit: "this run", seconds })
    .sort((left, right) => left.started - right.started);
  const lines = machines
    .map((machine) => points.filter((point) => point.machine === machine))
    .filter((line) => line.length > 0);
  return element("figure", {}, element("figcaption", {}, ...caption),
    picture(points, lines), ...lines.map(lineInWords));
}

function trendChart(trend, ...title) {
  const className = { slower: "bad", faster: "good" }[trend.change] ?? "";
  return chart([...title, element("b", { className }, trendInWords(trend))], trend.seconds, trend.times);
}

function changesInWords({ slower, faster, trends }) {
  const counts = [slower && `${slower} slower`, faster && `${faster} faster`].filter(Boolean);
  if (counts.length > 0) {
    const shown = trends.filter((trend) => trend.change).length;
    return counts.join(", ") + (shown < slower + faster ? `; the first ${shown} are shown` : "");
  }
  return trends.some((trend) => trend.was !== null) ? "no case changed beyond noise"
                                                    : "nothing earlier from this machine";
}

function showTrends() {
  const changed = current.trends.filter((trend) => trend.change).length;
  byId("trends").hidden = current.history.length === 0;
  byId("trends").open = current.status === 0 && changed > 0;
  byId("changes").textContent = `Timing trends: ${changesInWords(current)}`;
  byId("changes").className = current.slower > 0 ? "bad" : "";
  byId("charts").replaceChildren(
    ...current.trends.slice(0, Math.max(changed, FEWEST_CHARTS - 1))
      .map((trend) => trendChart(trend, idElement(trend.test.id))),
    chart(["The whole run", element("b", {}, formatTime(current.seconds))],
      current.seconds, current.history.map((run) => run.seconds)));
}

// Cases

function attachmentContent({ path, type, text, data }) {
  if (text !== undefined) {
    return element("pre", {}, text);
  }
  const [plainType, kind] = type.match(/^(image|audio)\/[\w.+-]+/) ?? [];
  const source = `data:${plainType};base64,${data}`;
  if (kind === "image") {
    return element("img", { src: source, alt: path });
  }
  if (kind === "audio") {
    return element("audio", { src: source, controls: true });
  }
  const href = `data:application/octet-stream;base64,${data}`;
  return element("a", { href, download: path.split("/").pop() }, "Download");
}

function attachmentFigure(attachment) {
  const content = attachment.missing ? `Not included: ${attachment.missing}`
                                     : attachmentContent(attachment);
  const name = attachment.path.split("/").pop();
  return element("figure", {}, element("figcaption", { title: attachment.path }, name), content);
}

const triedInWords = (test) => test.unit && formatCount(test.tried, test.unit);

// What a row says after the id.
function remarks(test) {
  const changes = test.trends.filter((trend) => trend.change).map(trendInWords);
  return [test.reason || triedInWords(test), ...changes].filter(Boolean).join(" · ");
}

// A heading and its values, such as a property's example, on one line.
function attemptElement(attempt) {
  const [heading, ...values] = attempt.split("\n").map((line) => line.trim());
  const text = `${heading} ${values.join(", ").replaceAll(":,", ":")}`.replace(/:? $/, "");
  return element("span", { className: "attempt" }, text);
}

function caseBody(test) {
  const text = test.isCut ? `${test.reason}\nThe details were left out: this page is full.` : test.details;
  const asides = [
    test.unit && `It tried ${triedInWords(test)}.`,
    test.markers.length > 0 && `Markers: ${test.markers.join(" ")}`,
    test.waited && `Its time leaves out ${formatTime(test.waited)} of waiting for a free processor.`,
    test.trends.some((trend) => trend.label !== null) && "Its time is that of all the rounds of its benchmarks.",
  ];
  return [
    element("pre", {}, text || (current.hasOutput ? "No output." : "The history does not store output.")),
    ...asides.filter(Boolean).map((aside) => element("p", { className: "aside" }, aside)),
    ...test.attachments.map(attachmentFigure),
    ...test.trends.map((trend) => trendChart(trend)),
  ];
}

function caseRow(test, isOpen) {
  const row = element("details", { className: "case", open: isOpen },
    element("summary", {},
      element("span", { className: `outcome ${test.outcome.tone}` }, test.outcome.name),
      idElement(test.id),
      element("span", { className: "reason" }, remarks(test),
        element("i", { className: "markers" }, test.markers.join(" "))),
      ...(test.attempt ? [attemptElement(test.attempt)] : []),
      element("span", { className: "time" }, test.seconds > 0 ? formatTime(test.seconds) : "")));
  const fill = () => row.append(...caseBody(test));
  if (isOpen) {
    fill();
  } else {
    row.addEventListener("toggle", fill, { once: true });
  }
  return row;
}

// Returns the new rows. Several failures start closed, so that all their names are in sight.
function addRows() {
  const shown = byId("cases").childElementCount;
  const failures = matches.filter(isFailure).length;
  const rows = matches.slice(shown, shown + PAGE_SIZE).map((test) =>
    caseRow(test, matches.length === 1 || (failures === 1 && isFailure(test))));
  const suiteAt = (index) => suiteOf(matches[shown + index]?.id ?? "");
  rows.forEach((row, index) => row.classList.toggle("same-suite", suiteAt(index) === suiteAt(index - 1)));
  byId("cases").append(...rows);
  byId("more").hidden = shown + rows.length === matches.length;
  byId("open").hidden = failures < 2;
  return rows;
}

function openFailures() {
  document.querySelectorAll(".outcome.bad").forEach((outcome) => (outcome.closest(".case").open = true));
}

// Filters

function searchText(test) {
  test.text ??= [test.outcome.name, test.id, remarks(test), ...test.markers, test.details].join(" ").toLowerCase();
  return test.text;
}

// A choice that no case has stays in its menu, and lists none rather than all.
function fillMenu(id, everything, chosen, values) {
  const counts = new Map(current.choices[id].map((value) => [value, 0]));
  if (chosen) {
    counts.set(chosen, 0);
  }
  values.forEach((value) => counts.set(value, counts.get(value) + 1));
  byId(id).replaceChildren(new Option(everything, ""),
    ...[...counts].map(([value, count]) => new Option(`${value} (${count})`, value)));
  byId(id).value = chosen;
}

const outcomesOf = (cases) => cases.map((test) => test.outcome.name);
const markersOf = (cases) => cases.flatMap((test) => test.markers);

// Each menu counts what the other filters leave.
function showCases({ search = "", outcome = "", marker = "", order = "" }) {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const found = current.cases.filter((test) => words.every((word) => searchText(test).includes(word)));
  const hasOutcome = (test) => !outcome || test.outcome.name === outcome;
  const hasMarker = (test) => !marker || test.markers.includes(marker);
  fillMenu("outcome", "All outcomes", outcome, outcomesOf(found.filter(hasMarker)));
  fillMenu("marker", "All markers", marker, markersOf(found.filter(hasOutcome)));
  matches = found.filter(hasOutcome).filter(hasMarker);
  if (order === "slowest") {
    matches.sort((left, right) => right.seconds - left.seconds);
  }
  byId("count").textContent =
    `${matches.length.toLocaleString("en")} of ${formatCount(current.cases.length, "case")}`;
  byId("clear").hidden = !(search || outcome || marker);
  byId("cases").replaceChildren();
  addRows();
}

// The filters live in the address, so that a view can be linked to.
function readAddress() {
  const wanted = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  byId("search").value = wanted.search ?? "";
  byId("order").value = wanted.order === "slowest" ? "slowest" : "";
  showCases(wanted);
}

function writeAddress() {
  const chosen = FILTERS.map((name) => [name, byId(name).value]).filter(([, value]) => value);
  showCases(Object.fromEntries(chosen));
  history.replaceState(null, "", `#${new URLSearchParams(chosen)}`);
}

function clearFilters() {
  ["search", "outcome", "marker"].forEach((name) => (byId(name).value = ""));
  writeAddress();
  byId("cases").querySelector("summary")?.focus();
}

// The run

function runButton(run) {
  const button = element("button", { className: toneOfRun(run), onclick: () => showRun(run) },
    `${run.machine}: ${run.summary}`);
  button.title = formatDate(run.started);
  return button;
}

function showNotices({ notices, stopped }) {
  const errors = notices.filter((notice) => notice.isError).map((notice) => notice.text);
  const others = notices.filter((notice) => !notice.isError);
  byId("errors").replaceChildren(...[stopped, ...errors].filter(Boolean).map((text) =>
    element("pre", { className: "bad" }, text)));
  byId("notices").hidden = others.length === 0;
  byId("notices").replaceChildren(element("summary", {}, formatCount(others.length, "notice")),
    element("pre", {}, others.map((notice) => notice.text).join("")));
}

function showRun(run) {
  current = run;
  run.choices ??= { outcome: [...new Set(outcomesOf(run.cases))], marker: [...new Set(markersOf(run.cases))] };
  document.title = `${run.status === 0 ? "Passed" : "Failed"}: ${run.summary}`;
  [...byId("runs").children].forEach((button, index) => (button.ariaCurrent = runs[index] === run));
  byId("verdict").className = toneOfRun(run);
  byId("summary").textContent = document.title;
  byId("facts").textContent =
    [formatDate(run.started), formatTime(run.seconds), run.machine].join(" · ");
  showNotices(run);
  showTrends();
  readAddress();
}

byId("runs").append(...(runs.length > 1 ? runs.map(runButton) : []));
byId("filters").addEventListener("input", writeAddress);
byId("clear").addEventListener("click", clearFilters);
byId("open").addEventListener("click", openFailures);
byId("more").addEventListener("click", () => addRows()[0].querySelector("summary").focus());
addEventListener("hashchange", readAddress);
showRun(runs.find((run) => run.status !== 0) ?? runs[0]);
