// Builds elements. Strings only ever become text nodes, so no name or path can turn into markup.

/** @typedef {Node | string | null} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  fill(made, children);
  return made;
}

/** @param {Element} parent @param {Child[]} children */
function fill(parent, children) {
  parent.textContent = "";
  for (const child of children) if (child !== null) parent.append(child);
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} className @param {Child[]} children */
function span(className, ...children) {
  return element("span", { class: className }, ...children);
}

/**
 * @param {Record<string, string>} attributes
 * @param {() => void} action
 * @param {Child[]} children
 */
function button(attributes, action, ...children) {
  const made = element("button", { type: "button", ...attributes }, ...children);
  made.addEventListener("click", action);
  return made;
}

/**
 * @param {HTMLSelectElement} select
 * @param {[string, string][]} choices value and label
 */
function setChoices(select, choices) {
  fill(
    select,
    choices.map(([value, label]) => element("option", { value }, label)),
  );
}

/** @param {string} name @param {[string, string][]} choices @param {() => void} changed */
function chooser(name, choices, changed) {
  const select = element("select", { "aria-label": name });
  setChoices(select, choices);
  select.addEventListener("change", changed);
  return select;
}

/** @param {Child[]} children */
function controlBar(...children) {
  return element("div", { class: "toolbar" }, ...children);
}

function statusLine() {
  return element("span", { class: "status clip", role: "status" });
}

/** @param {string[]} sentences */
function bullets(sentences) {
  const list = element("ul");
  fill(
    list,
    sentences.map((sentence) => element("li", {}, sentence)),
  );
  return list;
}

/**
 * A bar with its percentage.
 * @param {number} part
 * @param {number} whole
 */
function shareBar(part, whole) {
  const filled = span("");
  filled.style.width = `${whole ? Math.min(100, (100 * part) / whole) : 0}%`;
  return span("share", span("bar", filled), formatShare(part, whole));
}

/** A search field whose words must all occur, in any letter case. */
class Search {
  /** @param {string} label @param {() => void} changed @param {(back: boolean) => void} entered */
  constructor(label, changed, entered) {
    /** @type {string[]} */
    this.words = [];
    this.input = element("input", {
      type: "search",
      placeholder: `${label}  ( / )`,
      "aria-label": label,
      spellcheck: "false",
    });
    this.input.addEventListener("input", () => {
      this.words = this.input.value.toLowerCase().split(/\s+/).filter(Boolean);
      changed();
    });
    this.input.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      entered(event.shiftKey);
    });
  }

  get active() {
    return this.words.length > 0;
  }

  /** @param {string} text */
  matches(text) {
    const lower = text.toLowerCase();
    return this.words.every((word) => lower.includes(word));
  }
}
