// The side panel: one function's figures, histogram, callers and callees.

const RELATIVES_AT_FIRST = 8;
const RELATIVES_AT_A_TIME = 100;

/** @param {Figures} figures */
function figuresList(figures) {
  /** @param {string} title @param {string} help @param {Child} value */
  const entry = (title, help, value) =>
    element("div", {}, element("dt", { title: help }, title), element("dd", {}, value));
  const times = /** @type {(keyof typeof TIMES)[]} */ (report.timed ? Object.keys(TIMES) : []);
  return element(
    "dl",
    { class: "figures" },
    entry("Calls", "Counted on entry", formatCount(figures.calls)),
    ...times.map((time) =>
      entry(TIMES[time].title, TIMES[time].help, timeText(figures[time], figures.estimated)),
    ),
  );
}

/**
 * @param {string} title
 * @param {Map<number, Sums>} groups
 * @param {(key: number) => Child} label
 */
function relatives(title, groups, label) {
  if (!groups.size) return null;
  const waiting = heaviestFirst(groups, "total");
  const list = element("div", { class: "ranking" });
  const more = button({ class: "link" }, () => add(RELATIVES_AT_A_TIME));

  /** @param {number} count */
  function add(count) {
    for (const [key, sums] of waiting.splice(0, count)) {
      list.append(
        element(
          "div",
          {},
          label(key),
          span("number", `${formatCount(sums.calls)}\u00d7`),
          span("number", report.timed ? timeText(sums.total, sums.estimated) : ""),
        ),
      );
    }
    more.textContent = `${formatCount(waiting.length)} more`;
    more.hidden = !waiting.length;
  }
  add(RELATIVES_AT_FIRST);
  return element("section", { "aria-label": title }, element("h3", {}, title), list, more);
}

/** @param {number} frame */
function frameLink(frame) {
  return button({ class: "link clip" }, () => navigate({ frame }), frameLabel(frame));
}

/**
 * The caller, and under it the place of the call.
 * @param {number} index
 */
function siteLink(index) {
  const { caller, place, route: how } = report.sites[index];
  const code = codeOfSite.get(index);
  const text = [fileName(place), how].filter(Boolean).join(", ");
  const where = code
    ? button(
        { class: "link muted clip", title: place },
        () => navigate({ view: VIEW.code, ...code }),
        `${text} \u203a`,
      )
    : element("span", { class: "muted clip", title: place }, text);
  return element("div", { class: "site" }, frameLink(caller), where);
}

/** @param {ScopeProfile} profile @param {number} index @returns {Child[]} */
function detailsOf(profile, index) {
  const frame = report.frames[index];
  const figures = profile.figures.get(index);
  const everCalled = report.scopes[0].functions.some(([called]) => called === index);
  const absence = everCalled
    ? "Not called in this process or thread."
    : "Not profiled itself: it made the calls below.";
  return [
    element(
      "div",
      { class: "title" },
      element(
        "div",
        {},
        element("h2", {}, frame.mangled ? frame.short : frame.name),
        element("p", { class: "muted" }, frame.library),
      ),
      listingOfFrame.has(index)
        ? button({ class: "button" }, () => openCodeOf(index), "Code")
        : null,
      button({ class: "button", "aria-label": "Close" }, () => select({ frame: -1 }), "\u00d7"),
    ),
    frame.mangled
      ? element(
          "details",
          {},
          element("summary", {}, "Full name"),
          element("p", {}, frame.name),
          element("p", {}, frame.mangled),
        )
      : null,
    figures ? figuresList(figures) : element("p", { class: "muted" }, absence),
    figures?.estimated
      ? element(
          "p",
          { class: "warn" },
          "Calls are exact; times marked ~ are estimated, as not every call was timed.",
        )
      : null,
    figures?.unfinished
      ? element(
          "p",
          { class: "warn" },
          `${formatPlural(figures.unfinished, "call")} did not return; the mean and quantiles leave such calls out.`,
        )
      : null,
    figures?.latency.length
      ? element("section", {}, element("h3", {}, "Latency"), histogram(figures.latency))
      : null,
    unseenList(({ mangled }) => mangled === (frame.mangled || frame.name)),
    relatives("Callers", profile.callersOf(index), siteLink),
    relatives("Callees", profile.calleesOf(index), frameLink),
  ];
}
