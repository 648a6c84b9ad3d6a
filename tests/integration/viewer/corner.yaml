# The thief is seen, and goes behind a wall, so the guard has somewhere to search.
duration_s: 7
tick_hz: 10
walkable: true
entities:
  - {id: 1, name: guard, team: 1, profile: percept/guard}
  - {id: 2, name: thief, team: 2, at: [5, 0, -1]}
occluders:
  - {id: 1, box: {center: [4, -0.5, 2], size: [12, 1, 12]}}
  - {id: 2, box: {center: [3, 1.5, 4], size: [0.3, 3, 7]}}
script:
  - {t: 2, walk: {id: thief, to: [5, 0, 6], speed_mps: 3}}
