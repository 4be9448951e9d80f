// Drawing in CSS pixels, and the camera that maps a view's coordinates to them.

// The context of `canvas`, blank and as sharp as the screen.
function blank(canvas, width = canvas.clientWidth, height = canvas.clientHeight) {
  const [across, down] = [width, height].map((side) => Math.max(1, Math.round(side * devicePixelRatio)));
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const pen = canvas.getContext("2d");
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.lineJoin = "round";
  return pen;
}

function useStroke(pen, { colour, width, dashes = [] }, weight = 1) {
  pen.strokeStyle = colour;
  pen.lineWidth = width * weight;
  pen.lineCap = dashes.length ? "butt" : "round";
  pen.setLineDash(dashes.map((length) => length * Math.max(pen.lineWidth, 1)));
}

const between = (a, b, share) => a.map((value, axis) => value + share * (b[axis] - value));
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

function polyline(pen, points) {
  pen.beginPath();
  for (const point of points) pen.lineTo(...point);
  pen.stroke();
}

// `corners` are relative to `centre`, in units of `size`, and turned by `angle`.
function polygon(pen, [x, y], corners, size, angle, fill) {
  const [cos, sin] = [size * Math.cos(angle), size * Math.sin(angle)];
  pen.beginPath();
  for (const [u, v] of corners) pen.lineTo(x + u * cos - v * sin, y + u * sin + v * cos);
  pen.closePath();
  pen.fillStyle = fill;
  pen.fill();
}

function disc(pen, [x, y], radius, fill, rim = "white") {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fillStyle = fill;
  pen.fill();
  useStroke(pen, { colour: rim, width: Math.min(1.5, radius / 2) });
  pen.stroke();
}

// Text that is squeezed if the reader's font would make it wider than `room`.
function write(pen, text, [x, y], font, colour, textAlign, room) {
  Object.assign(pen, { font, fillStyle: colour, textAlign, textBaseline: "middle" });
  pen.fillText(text, x, y, room);
}

class Camera {
  constructor(canvas, [left, top, right, bottom], yDown, largestFit = Infinity) {
    Object.assign(this, { canvas, largestFit, ySign: yDown ? 1 : -1, version: 0 });
    this.middle = [(left + right) / 2, (top + bottom) / 2];
    this.size = [right - left || 1, bottom - top || 1];
    this.fit();
  }

  measure() {
    [this.width, this.height] = [this.canvas.clientWidth, this.canvas.clientHeight];
    const room = [Math.max(this.width - 40, 1) / this.size[0], Math.max(this.height - 40, 1) / this.size[1]];
    this.fitScale = Math.min(...room, this.largestFit);
    this.version++;
  }

  fit() {
    this.measure();
    this.scale = this.fitScale;
    this.lookAt(...this.middle);
    this.isFitted = true;
  }

  // A view that the reader has chosen outlives a new size of the picture.
  resize() {
    if (this.isFitted) this.fit();
    else this.measure();
  }

  lookAt(x, y) {
    Object.assign(this, { x, y, isFitted: false });
    this.version++;
  }

  project(x, y) {
    return [this.width / 2 + (x - this.x) * this.scale, this.height / 2 + (y - this.y) * this.scale * this.ySign];
  }

  // What the top left and the bottom right of the picture show.
  corners() {
    const [across, down] = [this.width / 2 / this.scale, (this.ySign * this.height) / 2 / this.scale];
    return [[this.x - across, this.y - down], [this.x + across, this.y + down]];
  }

  pan(across, down) {
    this.lookAt(this.x - across / this.scale, this.y - (down * this.ySign) / this.scale);
  }

  // The point at (across, down) stays where it is.
  zoom(factor, across = this.width / 2, down = this.height / 2) {
    this.pan(this.width / 2 - across, this.height / 2 - down);
    this.scale = Math.min(Math.max(this.scale * factor, this.fitScale / 2), this.fitScale * 500);
    this.pan(across - this.width / 2, down - this.height / 2);
  }

  // Zoom on the point (x, y) of the view, and bring it into sight.
  zoomOn(factor, x, y) {
    this.zoom(factor, ...this.project(x, y));
    this.follow(x, y);
  }

  // When zoomed in, move no more than it takes to keep (x, y) well inside the picture.
  follow(x, y) {
    if (this.scale <= this.fitScale * 1.01) return;
    const excess = (value, side) => Math.min(Math.max(value, 0.25 * side), 0.7 * side) - value;
    const [across, down] = this.project(x, y);
    const shift = [excess(across, this.width), excess(down, this.height)];
    if (shift.some(Boolean)) this.pan(...shift);
  }
}
