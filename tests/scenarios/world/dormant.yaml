# A dormant observer senses nothing, keeps its beliefs, and is still seen by others.
duration_s: 4
profiles:
  guard:
    sight: {range_m: 20, half_angle_deg: 45, distance_falloff: 0, angle_falloff: 0, interval_s: 0}
entities:
  - {id: 1, team: 1, profile: guard, at: [0, 0, 0]}
  - {id: 2, team: 2, profile: guard, at: [10, 0, 0], facing: [-1, 0, 0]}
script:
  - {t: 2, entity: {id: 1, dormant: true}}
  - {t: 3, entity: {id: 1, dormant: false}}
expect:
  - match: {event: sense, observer: 1}
    lines: [{t: 0, phase: active}, {t: 2, phase: inactive, reason: disabled}, {t: 3, phase: active}]
  - match: {event: state, observer: 1}
    during: [2, 3.2]
    lines: [{t: 2.5, state: lost}, {t: 3, state: detected}]
  - {match: {event: sense, observer: 2}, lines: [{t: 0, phase: active}]}
