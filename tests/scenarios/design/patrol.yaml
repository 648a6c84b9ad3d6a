# A guard walks 6 m east, looks north for 2 s, and walks back. Each watcher is in view in turn.
duration_s: 11
profiles: {guard: {sight: {half_angle_deg: 10, hysteresis_angle_deg: 0, interval_s: 0}}}
entities:
  - {name: guard, team: 1, profile: guard, facing: [0, 0, 1]}
  - {name: east, team: 2, at: [20, 0, 0]}
  - {name: north, team: 2, at: [6, 0, -15]}
  - {name: west, team: 2, at: [-15, 0, 0]}
script:
  - t: 0
    patrol: {id: guard, route: [[6, 0, 0], [0, 0, 0]], facing: [[0, 0, -1], [0, 0, 1]],
             speed_mps: 2, wait_s: 2}
expect:
  - {match: {sense: sight, target: east}, within: 0.04, lines: [{t: 0.03}, {t: 3}, {t: 10}]}
  - {match: {sense: sight, target: north}, within: 0.04, lines: [{t: 3}, {t: 5}]}
  - {match: {sense: sight, target: west}, within: 0.04, lines: [{t: 5}, {t: 8}]}
