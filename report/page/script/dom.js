// Builds elements. Strings only ever become text nodes, so no name or path can turn into markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} name
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
export function element(name, attributes = {}, ...children) {
  const made = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  fill(made, children);
  return made;
}

/** @param {Element} parent @param {Child[]} children */
export function fill(parent, children) {
  parent.textContent = "";
  for (const child of children) if (child !== null) parent.append(child);
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} className @param {Child[]} children */
export function span(className, ...children) {
  return element("span", { class: className }, ...children);
}

/**
 * @param {Record<string, string>} attributes
 * @param {() => void} action
 * @param {Child[]} children
 */
export function button(attributes, action, ...children) {
  const made = element("button", { type: "button", ...attributes }, ...children);
  made.addEventListener("click", action);
  return made;
}

/**
 * @param {HTMLSelectElement} list
 * @param {[string, string][]} choices value and label
 */
export function setChoices(list, choices) {
  fill(
    list,
    choices.map(([value, label]) => element("option", { value }, label)),
  );
}

/** @param {string} name @param {[string, string][]} choices @param {(value: string) => void} changed */
export function chooser(name, choices, changed) {
  const list = element("select", { "aria-label": name });
  setChoices(list, choices);
  list.addEventListener("change", () => changed(list.value));
  return list;
}

/**
 * A mark on a row.
 * @param {string} text
 * @param {string} help
 */
export function tag(text, help) {
  return element("span", { class: "tag", title: help }, text);
}

/** @param {Child[]} children */
export function controlBar(...children) {
  return element("div", { class: "toolbar" }, ...children);
}

export function statusLine() {
  return element("span", { class: "status clip", role: "status" });
}

/** @param {string[]} sentences */
export function bullets(sentences) {
  const list = element("ul");
  fill(
    list,
    sentences.map((sentence) => element("li", {}, sentence)),
  );
  return list;
}

/**
 * Such keys belong to the browser.
 * @param {KeyboardEvent} event
 */
export function hasModifier(event) {
  return event.ctrlKey || event.altKey || event.metaKey;
}
