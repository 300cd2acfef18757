// A camera that circles the middle of the workspace.
import { MathUtils, PerspectiveCamera, Spherical, Vector3 } from "three";

const EYE_LEVEL = new Vector3(0, 0.046, 0);
const UPRIGHT_DEGREES = 30;
/** A narrower pane takes a wider angle, to show as much from side to side. */
const ROOMY_ASPECT = 1.2;

export class Orbit {
  readonly camera = new PerspectiveCamera(UPRIGHT_DEGREES, 1, 0.01, 20);
  private readonly target = EYE_LEVEL.clone();
  private readonly place = new Spherical(0.44, 1.08, -0.1);

  /** The way the camera faces, about the upright axis. */
  get heading(): number {
    return this.place.theta;
  }

  get distance(): number {
    return this.place.radius;
  }

  fit(aspect: number): void {
    this.camera.aspect = aspect;
    this.camera.fov = UPRIGHT_DEGREES * Math.max(1, ROOMY_ASPECT / aspect);
    this.camera.updateProjectionMatrix();
    this.turn(0, 0);
  }

  centre(middle: Vector3): void {
    this.target.addVectors(middle, EYE_LEVEL);
    this.turn(0, 0);
  }

  turn(sideways: number, up: number, zoom = 1): void {
    this.place.theta += sideways;
    this.place.phi = MathUtils.clamp(this.place.phi - up, 0.15, 1.45);
    this.place.radius = MathUtils.clamp(this.place.radius * zoom, 0.15, 4);
    this.camera.position.setFromSpherical(this.place).add(this.target);
    this.camera.lookAt(this.target);
    this.camera.updateMatrixWorld();
  }
}
