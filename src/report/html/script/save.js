// Saves a picture with its key, as the program itself would have written it.

// Sharp in print, and within what every browser's canvas holds.
const PNG_SCALE = 3;
const MOST_PIXELS = 16e6;
const LONGEST_SIDE = 16e3;

function download(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const svgText = (svg) => `${new XMLSerializer().serializeToString(svg)}\n`;

function saveSvg(svg) {
  download(new Blob([svgText(svg)], { type: "image/svg+xml" }), "network.svg");
}

async function savePng(svg) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svgText(svg))}`;
  await image.decode();
  const { width, height } = svg.viewBox.baseVal;
  const most = Math.min(
    Math.sqrt(MOST_PIXELS / width / height),
    LONGEST_SIDE / Math.max(width, height),
  );
  const scale = Math.min(PNG_SCALE, most);
  const canvas = document.createElement("canvas");
  Object.assign(canvas, { width: width * scale, height: height * scale });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => download(blob, "network.png"));
}
