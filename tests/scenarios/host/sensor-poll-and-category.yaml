# A forced poll does not wait for the interval. A category is read without naming its observer.
# Sensors ignore darkness, and obey layers and affiliation.
duration_s: 3
profiles:
  guard:
    sight: {enabled: false}
    sensors:
      - {key: near, radius_m: 12, output: count, interval_s: 100}
      - {key: intruders, radius_m: 12, output: targets, detect_layers: 2, category: vault, interval_s: 0}
entities:
  - {id: 1, team: 1, profile: guard, at: [0, 0, 0]}
  - {id: 2, team: 2, at: [50, 0, 0], layers: 3, visibility: 0}
  - {id: 3, team: 2, at: [50, 0, 5]}
  - {id: 4, team: 1, at: [2, 0, 0], layers: 3}
script:
  - {t: 1, poses: {ids: [2, 3], at: [[5, 0, 0], [5, 0, 5]]}}
  - {t: 1, sensor: {observer: 1, key: near}}
  - {t: 2, sensor: {category: vault, key: intruders}}
expect:
  - {match: {event: poll}, lines: [{t: 1, key: near, value: 2}, {t: 2, category: vault, value: [2]}]}
  - {match: {event: sensor, key: intruders}, lines: [{t: 1, category: vault, value: [2]}]}
