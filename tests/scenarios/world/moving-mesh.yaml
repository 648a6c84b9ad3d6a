# A gate 2 m wide slides aside, is stretched back into the way, is turned edge-on, and goes.
duration_s: 6
profiles:
  guard:
    sight: {range_m: 20, half_angle_deg: 45, distance_falloff: 0, angle_falloff: 0, interval_s: 0}
entities:
  - {id: 1, team: 1, profile: guard, at: [0, 0, 0]}
  - {id: 2, team: 2, at: [10, 0, 0]}
occluders:
  - {id: 10, mesh: {file: gate.obj, at: [5, 0, 0]}}
script:
  - {t: 1, occluder: {id: 10, mesh: {at: [5, 0, 2]}}}
  - {t: 2, occluder: {id: 10, mesh: {scale: [1, 1, 3]}}}
  - {t: 3, occluder: {id: 10, mesh: {rotation: [0, 0.7071068, 0, 0.7071068]}}}
  - {t: 4, occluder: {id: 10, mesh: {rotation: [0, 0, 0, 1]}}}
  - {t: 5, remove_occluder: 10}
expect:
  - match: {event: sense}
    lines:
      - {t: 1, phase: active}
      - {t: 2, reason: occluded}
      - {t: 3, phase: active}
      - {t: 4, reason: occluded}
      - {t: 5, phase: active}
