# A profile is swapped, and later its parent is edited. The belief is kept through both.
duration_s: 4
profiles:
  sleepy: {extends: base, sight: {gain: 1.2}}
  guard: {extends: base, sight: {range_m: 20}}
  base:
    sight: {range_m: 5, distance_falloff: 0, angle_falloff: 0, interval_s: 0}
entities:
  - {id: 1, team: 1, profile: guard, at: [0, 0, 0]}
  - {id: 2, team: 2, at: [10, 0, 0]}
script:
  - {t: 2, entity: {id: 1, profile: sleepy}}
  - {t: 3, profile: {name: base, sight: {range_m: 15}}}
expect:
  - match: {event: sense}
    lines: [{t: 0, phase: active}, {t: 2, reason: out_of_range}, {t: 3, phase: active, strength: 1}]
  - match: {event: state}
    during: [1, 4]
    lines: [{t: 2.5, state: lost}, {t: 3, state: detected}, {t: 3.5, state: tracked}]
