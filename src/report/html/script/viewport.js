// Zoom and pan. The frame scrolls as any other does, so touch and the arrow keys pan it unaided.

const ZOOM_STEP = 1.4;
const MOST_SCALE = 3;
const MOST_FITTED_SCALE = 1.2;
// Below the first, names are under 10 px; the second is where a picture is then shown.
const LEGIBLE_SCALE = 0.72;
const READING_SCALE = 0.86;
const DRAG_THRESHOLD = 5;

class Viewport {
  #scale = 1;
  #fitted = true;

  constructor(frame, overview) {
    this.frame = frame;
    this.overview = new Overview(overview, frame);
    this.#zoomOnGestures();
    this.#panOnDrag();
    new ResizeObserver(() => (this.#fitted ? this.fit() : this.overview.update())).observe(frame);
  }

  // All of the picture if it can then be read, and otherwise the part around `start`. Says which.
  show(svg, start) {
    this.svg = svg;
    this.frame.replaceChildren(svg);
    this.fit();
    this.overview.show(svg);
    const isWhole = this.#scale >= LEGIBLE_SCALE;
    if (!isWhole) this.reveal(start ?? one(".node", svg) ?? svg);
    return isWhole;
  }

  fit() {
    if (!this.svg) return;
    this.#setScale(this.#scaleToHold(this.svg.viewBox.baseVal));
    this.#fitted = true;
  }

  // Keeps the place under `fixed`, a point of the window, where it is.
  zoom(factor, fixed = centreOf(this.frame.getBoundingClientRect())) {
    if (!this.svg) return;
    const before = this.svg.getBoundingClientRect();
    const least = this.#scaleToHold(this.svg.viewBox.baseVal) / ZOOM_STEP;
    this.#setScale(clamp(this.#scale * factor, least, MOST_SCALE));
    const after = this.svg.getBoundingClientRect();
    const growth = after.width / before.width;
    this.frame.scrollLeft += after.x + (fixed.x - before.x) * growth - fixed.x;
    this.frame.scrollTop += after.y + (fixed.y - before.y) * growth - fixed.y;
  }

  // Brings a part of the picture into the frame, large enough to read.
  reveal(part) {
    if (this.#scale < LEGIBLE_SCALE) this.#setScale(READING_SCALE);
    const [target, middle] = [part, this.frame].map((it) => centreOf(it.getBoundingClientRect()));
    this.frame.scrollBy(target.x - middle.x, target.y - middle.y);
  }

  #scaleToHold({ width, height }) {
    const { offsetWidth, offsetHeight } = this.frame;
    return Math.min((offsetWidth - 2) / width, (offsetHeight - 2) / height, MOST_FITTED_SCALE);
  }

  #setScale(scale) {
    [this.#scale, this.#fitted] = [scale, false];
    this.svg.style.setProperty("--scale", scale);
    this.overview.update();
  }

  #zoomOnGestures() {
    const listen = (type, act) => this.frame.addEventListener(type, act, { passive: false });
    listen("keydown", (event) => {
      if (event.ctrlKey || event.metaKey) return;
      if (event.key === "+" || event.key === "=") this.zoom(ZOOM_STEP);
      if (event.key === "-") this.zoom(1 / ZOOM_STEP);
      if (event.key === "0") this.fit();
    });
    // A trackpad's pinch comes as a wheel with Ctrl. The bare wheel is left to scroll.
    listen("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoom(Math.exp(-clamp(event.deltaY, -30, 30) / 100), event);
    });
    let lastSpan = 0;
    listen("touchstart", () => (lastSpan = 0));
    listen("touchmove", (event) => {
      if (event.touches.length !== 2) return;
      event.preventDefault();
      const [a, b] = event.touches;
      const span = Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
      const between = { x: (a.clientX + b.clientX) / 2, y: (a.clientY + b.clientY) / 2 };
      if (lastSpan) this.zoom(span / lastSpan, between);
      lastSpan = span;
    });
  }

  #panOnDrag() {
    let held;
    this.frame.addEventListener("pointerdown", (event) => {
      const { scrollLeft, scrollTop } = this.frame;
      held = { x: event.x, y: event.y, scrollLeft, scrollTop, dragged: false };
    });
    this.frame.addEventListener("pointermove", (event) => {
      if (!held || event.pointerType !== "mouse" || event.buttons !== 1) return;
      const [dx, dy] = [event.x - held.x, event.y - held.y];
      if (!held.dragged && Math.hypot(dx, dy) < DRAG_THRESHOLD) return;
      held.dragged = true;
      this.frame.setPointerCapture(event.pointerId);
      this.frame.scrollTo(held.scrollLeft - dx, held.scrollTop - dy);
    });
    // The end of a drag is no click.
    const swallow = (event) => held?.dragged && event.stopImmediatePropagation();
    this.frame.addEventListener("click", swallow, { capture: true });
  }
}
