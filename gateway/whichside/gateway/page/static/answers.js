// The parts of the small tabs' answers.

import { button, download, element, popUp } from "./dom.js";

export function figures(values) {
  const entry = ([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value));
  return element("dl", { class: "figures" }, ...Object.entries(values).map(entry));
}

export const heading = (text) => element("h3", {}, text);

export const code = (text) => element("pre", { tabindex: 0 }, element("code", {}, text.trim()));

/** As large as fits in the window, but at least its own size, however much scrolling that takes. */
function enlarged(image) {
  image.onload = () => {
    const { naturalWidth: width, naturalHeight: height } = image;
    image.style.width = `max(${width}px, min(100%, var(--room) * ${width / height}))`;
  };
  return element("div", { tabindex: 0 }, image);
}

export function svgPicture(svg, title, alt = title) {
  const image = () => element("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt });
  const save = { label: "Save as SVG", action: () => download("picture.svg", svg, "image/svg+xml") };
  const enlarge = () => popUp(title, enlarged(image()), [save], { class: "enlarged" });
  return button(image(), enlarge, { class: "picture", "aria-label": `Enlarge: ${title}`, title: "Enlarge" });
}
