# A capsule, a cylinder and a hull each hide one thief, until they are lowered, turned or moved.
duration_s: 2
profiles:
  guard:
    sight: {range_m: 20, half_angle_deg: 60, interval_s: 0}
entities:
  - {id: 1, team: 1, profile: guard, at: [0, 0, 0], facing: [1, 0, 0]}
  - {id: 2, team: 2, at: [10, 0, -6], points: [1.6]}
  - {id: 3, team: 2, at: [10, 0, 0], points: [1.6]}
  - {id: 4, team: 2, at: [10, 0, 6], points: [1.6]}
occluders:
  - {id: 10, capsule: {center: [5, 1, -3], radius_m: 0.4, height_m: 2}}
  - {id: 11, cylinder: {center: [5, 1, 0], radius_m: 0.4, height_m: 2}}
  - id: 12
    hull: {at: [5, 0, 3], points: [[-1, 0, -1], [1, 0, -1], [1, 0, 1], [-1, 0, 1], [0, 3, 0]]}
script:
  - {t: 0.5, occluder: {id: 10, capsule: {height_m: 1}}}
  - {t: 1, occluder: {id: 11, cylinder: {rotation: [0.7071068, 0, 0, 0.7071068]}}}
  - {t: 1.5, occluder: {id: 12, hull: {scale: [1, 0.5, 1]}}}
expect:
  - match: {event: sense, sense: sight}
    lines:
      - {t: 0.5, target: 2, phase: active}
      - {t: 1, target: 3, phase: active}
      - {t: 1.5, target: 4, phase: active}
