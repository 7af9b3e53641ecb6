// Paints a sketch: marks, each {tool, colour, filled, points}, over an optional base picture.

const BLANK_SIDE = 300;

/** An empty `baRE` chunk, after the header: this PNG has no frame, so a large box is a figure. */
const [HEADER_CHARACTERS, BARE] = [44, "AAAAAGJhUkV3RctK"];

const through = (paper, points) => points.forEach(([x, y]) => paper.lineTo(x, y));
const spanning = (outline) => (paper, points) => outline(paper, ...points[0], ...points.at(-1));

const OUTLINES = {
  pen: through,
  eraser: through,
  line: (paper, points) => through(paper, [points[0], points.at(-1)]),
  triangle: spanning((paper, x0, y0, x1, y1) => {
    through(paper, [[(x0 + x1) / 2, y0], [x1, y1], [x0, y1]]);
    paper.closePath();
  }),
  box: spanning((paper, x0, y0, x1, y1) => paper.rect(x0, y0, x1 - x0, y1 - y0)),
  circle: spanning((paper, x0, y0, x1, y1) => {
    const radius = Math.max(Math.abs(x1 - x0), Math.abs(y1 - y0)) / 2;
    paper.arc((x0 + x1) / 2, (y0 + y1) / 2, radius, 0, 2 * Math.PI);
  }),
};

/** Sizes the canvas for the base picture, if any, and returns a function that paints marks on it. */
export function painter(canvas, base) {
  Object.assign(canvas, { width: base?.naturalWidth ?? BLANK_SIDE, height: base?.naturalHeight ?? BLANK_SIDE });
  const paper = canvas.getContext("2d");
  const width = Math.max(canvas.width, canvas.height) / 60;

  function clear() {
    paper.fillStyle = "#fff";
    paper.fillRect(0, 0, canvas.width, canvas.height);
    if (base) paper.drawImage(base, 0, 0);
  }

  clear();
  const ground = `rgb(${paper.getImageData(0, 0, 1, 1).data.slice(0, 3)})`;
  return (marks) => {
    clear();
    for (const { tool, colour, filled, points } of marks) {
      const erases = tool === "eraser";
      paper.fillStyle = paper.strokeStyle = erases ? ground : colour;
      Object.assign(paper, { lineWidth: erases ? 5 * width : width, lineCap: "round", lineJoin: "round" });
      paper.beginPath();
      OUTLINES[tool](paper, points);
      if (filled && !erases) paper.fill();
      paper.stroke();
    }
  };
}

export function barePng(canvas) {
  const png = canvas.toDataURL().split(",")[1];
  return png.slice(0, HEADER_CHARACTERS) + BARE + png.slice(HEADER_CHARACTERS);
}
