// Looks straight down: x runs right and z runs down the screen.

const LEAST_SCALE = 0.002;
const MOST_SCALE = 600;
const DRAG_FROM_PX = 4;

export class Camera {
  constructor() {
    this.x = 0;
    this.z = 0;
    /** Pixels to a metre. */
    this.scale = 20;
    this.width = 1;
    this.height = 1;
  }

  /** @param {number} x */
  screenX(x) {
    return (x - this.x) * this.scale + this.width / 2;
  }

  /** @param {number} z */
  screenY(z) {
    return (z - this.z) * this.scale + this.height / 2;
  }

  /** @param {Vec} point @returns {[number, number]} */
  project(point) {
    return [this.screenX(point[0]), this.screenY(point[2])];
  }

  /** @param {number} left @param {number} top @param {number} y @returns {Vec} */
  unproject(left, top, y = 0) {
    return [
      this.x + (left - this.width / 2) / this.scale,
      y,
      this.z + (top - this.height / 2) / this.scale,
    ];
  }

  /** @param {Vec} point @param {number} marginM */
  shows(point, marginM = 0) {
    return (
      Math.abs(point[0] - this.x) - marginM < this.width / 2 / this.scale &&
      Math.abs(point[2] - this.z) - marginM < this.height / 2 / this.scale
    );
  }

  /** @param {Bounds} bounds */
  fit({ least, most }) {
    this.x = (least[0] + most[0]) / 2;
    this.z = (least[2] + most[2]) / 2;
    const across = this.width / Math.max(most[0] - least[0], 16);
    const down = this.height / Math.max(most[2] - least[2], 16);
    this.scale = Math.max(LEAST_SCALE, 0.9 * Math.min(across, down));
  }

  /**
   * Keeps the point under the pointer still.
   * @param {WheelEvent} event
   */
  zoom({ offsetX, offsetY, deltaY, deltaMode }) {
    const pixels = deltaMode === WheelEvent.DOM_DELTA_PIXEL ? deltaY : deltaY * 30;
    const before = this.unproject(offsetX, offsetY);
    this.scale = Math.min(MOST_SCALE, Math.max(LEAST_SCALE, this.scale * Math.exp(-pixels / 500)));
    const after = this.unproject(offsetX, offsetY);
    this.x += before[0] - after[0];
    this.z += before[2] - after[2];
  }

  /**
   * Drag pans and the wheel zooms; a press that hardly moves is a click.
   * @param {HTMLElement} surface
   * @param {() => void} onMove
   * @param {(event: PointerEvent) => void} onClick
   */
  steerWith(surface, onMove, onClick) {
    /** @type {{left: number, top: number, x: number, z: number, dragged: boolean}|null} */
    let press = null;
    surface.addEventListener('pointerdown', (event) => {
      surface.setPointerCapture(event.pointerId);
      press = { left: event.clientX, top: event.clientY, x: this.x, z: this.z, dragged: false };
    });
    surface.addEventListener('pointermove', ({ clientX, clientY }) => {
      if (!press) return;
      const moved = Math.hypot(clientX - press.left, clientY - press.top);
      if (!press.dragged && moved <= DRAG_FROM_PX) return;
      press.dragged = true;
      this.x = press.x - (clientX - press.left) / this.scale;
      this.z = press.z - (clientY - press.top) / this.scale;
      onMove();
    });
    surface.addEventListener('pointerup', (event) => {
      if (press && !press.dragged && event.button === 0) onClick(event);
      press = null;
    });
    surface.addEventListener('pointercancel', () => (press = null));
    surface.addEventListener('wheel', (event) => {
      event.preventDefault();
      this.zoom(event);
      onMove();
    }, { passive: false });
  }
}
