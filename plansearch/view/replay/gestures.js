// The wheel, a mouse and fingers on the picture: drag to pan, scroll or pinch to zoom, click or tap to choose.

const MOST_CLICK_PIXELS = 6;

function watchGestures(canvas, camera, redraw, choose) {
  const pointers = new Map(); // where each one that is down was last
  let travelled = 0;
  const placeOf = ({ clientX, clientY }) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };
  // The middle of the first two pointers, and how far apart they are.
  const grip = () => {
    const [a, b = a] = pointers.values();
    return [between(a, b, 0.5), distance(a, b)];
  };

  canvas.onwheel = (event) => {
    event.preventDefault();
    camera.zoom(Math.exp(-Math.max(-100, Math.min(event.deltaY, 100)) / 400), ...placeOf(event));
    redraw();
  };
  canvas.onpointerdown = (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, placeOf(event));
    travelled = pointers.size > 1 ? Infinity : 0;
  };
  canvas.onpointermove = (event) => {
    if (!pointers.has(event.pointerId)) return;
    const [from, oldSpread] = grip();
    pointers.set(event.pointerId, placeOf(event));
    const [to, spread] = grip();
    travelled += distance(from, to);
    camera.pan(to[0] - from[0], to[1] - from[1]);
    if (spread && oldSpread) camera.zoom(spread / oldSpread, ...to);
    redraw();
  };
  canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
  canvas.onpointerup = (event) => {
    if (pointers.delete(event.pointerId) && travelled <= MOST_CLICK_PIXELS) choose(placeOf(event));
  };
}
