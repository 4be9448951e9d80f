// The floor of a map: its tiles, and which of them have been explored.

const LEAST_RULED_SCALE = 9; // pixels a tile
const LEAST_MARKED_SCALE = 18;

class TileLayer {
  constructor(tiles, camera, redraw) {
    const [width, height] = tiles.grid;
    Object.assign(this, { tiles, camera, floor: Object.assign(new Image(), { onload: redraw, src: tiles.image }) });
    this.explored = Object.assign(document.createElement("canvas"), { width, height });
  }

  draw(pen, frame) {
    const { size, counts, opacity, cellSize } = this.tiles, { scale, ySign } = this.camera;
    const count = counts[Math.min(frame, counts.length - 1)], isClose = scale > LEAST_RULED_SCALE;
    pen.save();
    pen.transform(scale, 0, 0, scale * ySign, ...this.camera.project(-0.5, -0.5));
    pen.imageSmoothingEnabled = scale < 2;
    if (this.floor.complete) pen.drawImage(this.floor, 0, 0, ...size);
    pen.globalAlpha = opacity;
    if (isClose && cellSize === 1) this.drawExploredSquares(pen, count);
    else this.drawExploredImage(pen, count);
    pen.globalAlpha = 1;
    useStroke(pen, { colour: "#8b949e60", width: 1 / scale });
    for (let x = 0; x <= size[0]; x += isClose ? 1 : size[0]) polyline(pen, [[x, 0], [x, size[1]]]);
    for (let y = 0; y <= size[1]; y += isClose ? 1 : size[1]) polyline(pen, [[0, y], [size[0], y]]);
    pen.restore();
    if (scale > LEAST_MARKED_SCALE && this.floor.naturalWidth === size[0]) this.drawMarks(pen);
  }

  // The least and the greatest x, and y, of the tiles in sight.
  inSight() {
    const [a, b] = this.camera.corners();
    return this.tiles.size.map((side, axis) => [
      Math.max(Math.floor(Math.min(a[axis], b[axis])), 0),
      Math.min(Math.ceil(Math.max(a[axis], b[axis])), side - 1),
    ]);
  }

  // A small square leaves the tile's own colour in view.
  drawExploredSquares(pen, count) {
    const { cells, grid: [columns] } = this.tiles, [[left, right], [top, bottom]] = this.inSight();
    pen.fillStyle = colours.explored;
    for (let index = 0; index < count; index++) {
      const x = cells[index] % columns, y = Math.floor(cells[index] / columns);
      if (x >= left && x <= right && y >= top && y <= bottom) pen.fillRect(x + 0.28, y + 0.28, 0.44, 0.44);
    }
  }

  drawExploredImage(pen, count) {
    const { grid, cellSize, cells } = this.tiles;
    const pixels = new ImageData(...grid), words = new Uint32Array(pixels.data.buffer);
    pixels.data.set([...[1, 3, 5].map((at) => parseInt(colours.explored.slice(at, at + 2), 16)), 255]);
    const colour = words[0];
    words[0] = 0;
    for (let index = 0; index < count; index++) words[cells[index]] = colour;
    this.explored.getContext("2d").putImageData(pixels, 0, 0);
    pen.drawImage(this.explored, 0, 0, grid[0] * cellSize, grid[1] * cellSize);
  }

  // Each tile's cost, in its corner.
  drawMarks(pen) {
    const { camera } = this, [[left, right], [top, bottom]] = this.inSight();
    const size = Math.min(0.4 * camera.scale, 13), font = `${size}px system-ui, sans-serif`;
    for (let x = left; x <= right; x++) {
      for (let y = top; y <= bottom; y++) {
        const mark = this.tiles.marks[this.colourAt(x, y)];
        const [across, down] = camera.project(x - 0.5, y - 0.5 * camera.ySign);
        if (mark) write(pen, mark, [across + 1.5, down + 1 + size / 2], font, colours.ink + "b0", "left", camera.scale - 3);
      }
    }
  }

  colourAt(x, y) {
    const [width, height] = this.tiles.size;
    if (!this.pixels) {
      const pen = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
      pen.drawImage(this.floor, 0, 0);
      this.pixels = new DataView(pen.getImageData(0, 0, width, height).data.buffer);
    }
    return "#" + (this.pixels.getUint32(4 * (y * width + x)) >>> 8).toString(16).padStart(6, "0");
  }
}
