# Out of the corner of the eye, only nearby and at 0.45. A flat cone misses who is 40 degrees up.
duration_s: 1
profiles:
  guard:
    sight: {range_m: 20, half_angle_deg: 45, distance_falloff: 0, angle_falloff: 0, interval_s: 0}
  wary: {extends: guard, sight: {peripheral_half_angle_deg: 100, peripheral_range_m: 10}}
  helmeted: {extends: guard, sight: {vertical_half_angle_deg: 20}}
entities:
  - {id: 1, team: 1, profile: wary, at: [0, 0, 0]}
  - {id: 2, team: 1, profile: helmeted, at: [0, 0, 0]}
  - {id: 3, team: 2, at: [0, 0, 5], points: [1.6]}
  - {id: 4, team: 2, at: [0, 0, 15], points: [1.6]}
  - {id: 5, team: 2, at: [-5, 0, 5], points: [1.6]}
  - {id: 6, team: 2, at: [10, 8.39, 0], points: [1.6]}
  - {id: 7, team: 2, at: [10, 2, 0], points: [1.6]}
expect:
  - match: {event: sense, observer: 1}
    lines: [{target: 3, strength: 0.45}, {target: 6, strength: 1}, {target: 7, strength: 1}]
  - {match: {event: sense, observer: 2}, lines: [{target: 7, strength: 1}]}
