// Builds elements. Strings always become text nodes, so users' text can never be markup.

export const find = (selector, within = document) => within.querySelector(selector);

export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

export const button = (label, onclick, attributes = {}) =>
  element("button", { type: "button", onclick, ...attributes }, label);

export const note = (text) => element("p", { class: "ws-note" }, text);

export const png = (base64, alt) => element("img", { src: `data:image/png;base64,${base64}`, alt });

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function download(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
