// Builds elements. Strings always become text nodes, so users' text can never be markup.

export const find = (selector, within = document) => within.querySelector(selector);
export const findAll = (selector, within = document) => [...within.querySelectorAll(selector)];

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

export const small = (label, onclick, attributes) => button(label, onclick, { class: "small", ...attributes });

/** For a button that moves things: a double click's second half would hit whatever took its place. */
export const onFirstClick = (action) => (event) => {
  if (event.detail < 2) action();
};

export const row = (...buttons) => element("div", { class: "buttons" }, ...buttons);

export const note = (text) => element("p", { class: "ws-note" }, text);

export const png = (base64, alt) => element("img", { src: `data:image/png;base64,${base64}`, alt });

export const captioned = (base64, alt, ...caption) =>
  element("figure", { class: "ws-panel" }, png(base64, alt), element("figcaption", {}, ...caption));

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function download(name, content, type) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Shows `content` over the page. Each choice, `{label, action}`, is a button that also closes it. */
export function popUp(title, content, choices, attributes = {}) {
  const choice = ({ label, action }) =>
    button(
      label,
      onFirstClick(() => {
        dialog.close();
        action?.();
      }),
    );
  const dialog = element(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove(), ...attributes },
    element("h2", {}, title),
    content,
    row(...[...choices, { label: "Close" }].map(choice)),
  );
  document.body.append(dialog);
  dialog.showModal();
}
