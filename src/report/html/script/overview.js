// A small map of a picture that is far larger than its frame. It marks the part in view, and moves it.

const MOST_SHARE_IN_VIEW = 0.4;

class Overview {
  constructor(box, frame) {
    Object.assign(this, { box, frame });
    frame.addEventListener("scroll", () => this.update(), { passive: true });
    const move = (event) => {
      if (event.buttons !== 1) return;
      box.setPointerCapture(event.pointerId);
      const { x, y, width, height } = box.firstChild.getBoundingClientRect();
      frame.scrollTo(
        ((event.x - x) / width) * frame.scrollWidth - frame.clientWidth / 2,
        ((event.y - y) / height) * frame.scrollHeight - frame.clientHeight / 2,
      );
    };
    box.addEventListener("pointerdown", move);
    box.addEventListener("pointermove", move);
  }

  show(svg) {
    this.svg = svg;
    const { width, height } = svg.viewBox.baseVal;
    const map = shape("svg", { viewBox: `0 0 ${width} ${height}` });
    map.style[width > height ? "width" : "height"] = "var(--side)";
    const d = all(".node rect", svg).map((rect) => {
      const part = this.#inPicture(rect);
      return `M${part.x},${part.y}h${part.width}v${part.height}h${-part.width}z`;
    });
    map.append(shape("path", { d: d.join("") }), shape("rect", {}));
    this.box.replaceChildren(map);
    this.update();
  }

  update() {
    if (!this.svg) return;
    const { clientWidth, clientHeight, scrollWidth, scrollHeight } = this.frame;
    this.box.hidden = (clientWidth * clientHeight) / (scrollWidth * scrollHeight) > MOST_SHARE_IN_VIEW;
    for (const [key, value] of Object.entries(this.#inPicture(this.frame))) {
      one("rect", this.box).setAttribute(key, value);
    }
  }

  #inPicture(element) {
    const [part, whole] = [element, this.svg].map((it) => it.getBoundingClientRect());
    const scale = whole.width / this.svg.viewBox.baseVal.width || 1;
    const [x, y] = [(part.x - whole.x) / scale, (part.y - whole.y) / scale];
    return { x, y, width: part.width / scale, height: part.height / scale };
  }
}
