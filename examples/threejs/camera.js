// A camera behind the ball, which follows a shot in to the goalmouth.
import { MathUtils, PerspectiveCamera, Vector3 } from "three";
import { HEIGHT, WIDTH } from "./ball.js";

const { damp, lerp, radToDeg } = MathUtils;
const BEHIND = 8; // m from the ball
const CLOSE = 14; // m from the goal

export class FollowCamera extends PerspectiveCamera {
  #close = 0; // from behind the ball (0) to the goalmouth (1)
  #spot = null;

  constructor() {
    super(20, 1, 1, 90);
  }

  follow(spot, following, dt) {
    const close = (this.#close = damp(this.#close, following ? 1 : 0, following ? 2.5 : 6, dt));
    this.#spot = (this.#spot ?? spot.clone()).lerp(spot, 1 - Math.exp(-6 * dt));
    const distance = lerp(this.#spot.length() + BEHIND, CLOSE, close);
    this.position.copy(this.#spot).setLength(distance).setY(lerp(1.55, 2.2, close));
    this.lookAt(new Vector3(0, lerp(-0.3, 0.45 * HEIGHT, close), 0));
    const half = Math.max(lerp(0.22 * distance, 2.7, close), (0.6 * WIDTH) / this.aspect); // m of height, at the goal
    this.fov = 2 * radToDeg(Math.atan(half / distance));
    this.updateProjectionMatrix();
    this.updateMatrixWorld();
  }
}
