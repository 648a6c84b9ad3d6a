# A camera swings to its right, and then to its left, in centimetres with Z up.
duration_s: 4
coordinates: unreal
profiles: {camera: {sight: {half_angle_deg: 15, hysteresis_angle_deg: 0, interval_s: 0}}}
entities:
  - {name: camera, team: 1, profile: camera}
  - {name: right, team: 2, at: [0, 1500, 0]}
  - {name: left, team: 2, at: [0, -1500, 0]}
script:
  - {t: 0, pan: {id: camera, half_angle_deg: 90, period_s: 4}}
expect:
  - {match: {sense: sight, target: right}, within: 0.05, lines: [{t: 0.63}, {t: 1.37}]}
  - {match: {sense: sight, target: left}, within: 0.05, lines: [{t: 2.63}, {t: 3.37}]}
