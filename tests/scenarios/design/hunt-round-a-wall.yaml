# The bottle breaks 4 m away, but beyond a wall. The guard goes round its end, past the bystander.
duration_s: 12
walkable: true
profiles: {guard: {sight: {range_m: 3, half_angle_deg: 180}, belief: {suspected_half_life_s: 60}}}
entities:
  - {name: guard, team: 1, profile: guard, at: [-2, 0, 0]}
  - {name: bystander, at: [0, 0, 8]}
  - {name: thrower, at: [4, 0, 0]}
occluders:
  - {name: floor, box: {center: [0, -0.5, 4], size: [12, 1, 12]}}
  - {name: wall, box: {center: [0, 1.5, 2], size: [0.3, 3, 8]}}
script:
  - {t: 0, sound: {at: [2, 0.2, 0], loudness_db: 100}}
  - {when: {sense: hearing}, hunt: {id: guard, target: 0, speed_mps: 2}}
expect:
  - {match: {sense: sight, phase: active}, lines: [{target: bystander}, {target: thrower, t: {min: 6}}]}
