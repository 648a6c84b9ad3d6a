// What the server sends, for checking the page with tsc. Positions are in glTF metres.

type Vec = [number, number, number];

interface Belief {
  target: string;
  confidence: number;
  state: string;
  seen: boolean;
  position: Vec;
  clue?: boolean;
  cause?: string;
}

interface Entity {
  id: string;
  name: string;
  team: number;
  at: Vec;
  facing: Vec;
  /** Where the head looks, if that is not `facing`. */
  look?: Vec;
  down?: boolean;
  clue?: number;
  disguise_team?: number;
  light?: number;
}

interface Observer extends Entity {
  profile: string;
  awareness: string;
  dormant: boolean;
  alert?: number;
  detect: number;
  eye: Vec;
  range_m: number;
  half_angle_deg: number;
  /** The most pressing first. */
  beliefs: Belief[];
  /** Where level rays from the eye end, across the cone: x, z, x, z and so on. */
  fan?: number[];
}

interface Occluder {
  name: string;
  enabled: boolean;
  sight: number;
  kind: 'box' | 'sphere' | 'capsule' | 'cylinder' | 'hull' | 'mesh';
  center: Vec;
  rotation: [number, number, number, number];
  size: Vec;
  radius_m: number;
  height_m?: number;
  points?: Vec[];
  hash: string;
}

/** A sound as it was made, with listener "0", or as it reached one ear. */
interface Sound {
  age_s: number;
  listener: string;
  level_db: number;
  route: Vec[];
}

/** A squad report, a hit or a pulse, on its way to one observer. */
interface Instant {
  age_s: number;
  sense: string;
  observer: string;
  from: Vec;
  to: Vec;
}

interface TrailMark {
  at: Vec;
  radius_m: number;
  strength: number;
}

/** A sun has no `at`, and a point light no `facing`. */
interface Light {
  name: string;
  enabled: boolean;
  intensity: number;
  at?: Vec;
  range_m?: number;
  facing?: Vec;
  half_angle_deg?: number;
}

/** Where the selected observer thinks a lost target may be. */
interface Search {
  target: string;
  /** x, y, z and the likelihood of each place in turn; 0 where it has been cleared. */
  places: number[];
}

interface Snapshot {
  version: number;
  time_s: number;
  /** What a metre along each glTF axis is in the world's own coordinates. */
  axes: Vec[];
  omitted: number;
  observers: Observer[];
  others: Entity[];
  occluders: Occluder[];
  openings: Vec[];
  sounds: Sound[];
  // A daemon of 1.0.0 sends none of these.
  instants?: Instant[];
  trails?: TrailMark[];
  lights?: Light[];
  searches?: Search[];
  /** Changes whenever the walkable surface does. */
  surface?: string;
}

/** How a live world stands. If it has ended, there is only the cause. */
interface Standing {
  ended?: string;
  title: string;
  match: string;
  has_host: boolean;
  frames: number;
}

interface Detection {
  /** 0 in a live world. */
  frame: number;
  time_s: number;
  observer: string;
  target: string;
  observer_name: string;
  target_name: string;
  cause: string;
}

interface Found {
  id: string;
  name: string;
  /** The first of a recording that has it; 0 in a live world. */
  frame: number;
}

interface Info {
  title: string;
  warning?: string;
  /** Of each frame; absent for a live world. */
  times_s?: number[];
}

/** An observer's confidence by target, at a frame of a recording or a time of a live world. */
interface Sample {
  x: number;
  confidences: Record<string, number>;
}

type Facts = Record<string, any>;

interface Bounds {
  least: Vec;
  most: Vec;
}

interface Pair {
  observer: string | null;
  target: string | null;
}
