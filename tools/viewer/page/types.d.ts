// What the server sends, for checking the page with tsc. Positions are in glTF metres.

type Vec = [number, number, number];

interface Belief {
  target: string;
  confidence: number;
  state: string;
  seen: boolean;
  position: Vec;
}

interface Entity {
  id: string;
  name: string;
  team: number;
  at: Vec;
  facing: Vec;
}

interface Observer extends Entity {
  profile: string;
  awareness: string;
  dormant: boolean;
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
