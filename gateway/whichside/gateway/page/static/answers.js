// The parts of the small tabs' answers.

import { button, download, element, popUp } from "./dom.js";

export function figures(values) {
  const entry = ([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value));
  return element("dl", { class: "figures" }, ...Object.entries(values).map(entry));
}

export const heading = (text) => element("h3", {}, text);

export const code = (text) => element("pre", { tabindex: 0 }, element("code", {}, text.trim()));

/** A press shows it at least at its own size, however much scrolling that takes. */
export function svgPicture(svg, title, alt = title) {
  const image = () => element("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt });
  const save = { label: "Save as SVG", action: () => download("picture.svg", svg, "image/svg+xml") };
  const enlarge = () => popUp(title, element("div", { tabindex: 0 }, image()), [save], { class: "enlarged" });
  return button(image(), enlarge, { class: "picture", "aria-label": `Enlarge: ${title}`, title: "Enlarge" });
}
