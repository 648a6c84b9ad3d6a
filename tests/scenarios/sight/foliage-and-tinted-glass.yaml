# 3 m of hedge pass 0.8 cubed and cost a sound nothing. Two tinted panes pass 0.5 squared.
duration_s: 1
materials:
  hedge: {sight_per_m: 0.8}
  tinted: {sight: 0.5}
profiles:
  guard:
    sight: {range_m: 20, half_angle_deg: 45, distance_falloff: 0, angle_falloff: 0, interval_s: 0}
entities:
  - {id: 1, team: 1, profile: guard, at: [0, 0, 0]}
  - {id: 2, team: 2, at: [10, 0, 0], points: [1.6]}
  - {id: 3, team: 2, at: [10, 0, 8], points: [1.6]}
occluders:
  - {id: 10, material: hedge, box: {center: [5, 1.5, 0], size: [3, 3, 1]}}
  - {id: 11, material: tinted, box: {center: [5, 1.5, 4], size: [0.02, 3, 1]}}
  - {id: 12, material: tinted, box: {center: [7.5, 1.5, 6], size: [0.02, 3, 1]}}
script:
  - {t: 0.5, sound: {source: 2, loudness_db: 80}}
expect:
  - {match: {sense: sight}, within: 0.001, lines: [{target: 2, strength: 0.512}, {target: 3, strength: 0.25}]}
  - {match: {sense: hearing}, lines: [{level_db: 60}]}
