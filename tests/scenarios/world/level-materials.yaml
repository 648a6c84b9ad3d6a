# A level's own names choose its materials, and the first rule that matches wins.
duration_s: 1
level: shop-front.obj
level_scale: 0.1
materials:
  glass: {sight: 0.7}
  stone: {}
level_materials:
  - {source: pane, material: glass}
  - {object: "trigger_*", material: ignore}
  - {material: stone}
profiles:
  guard:
    sight: {range_m: 20, half_angle_deg: 45, distance_falloff: 0, angle_falloff: 0, interval_s: 0}
entities:
  - {id: 1, team: 1, profile: guard, at: [0, 0, 0]}
  - {id: 2, team: 2, at: [10, 0, 0]}
  - {id: 3, team: 2, at: [10, 0, 4]}
  - {id: 4, team: 2, at: [10, 0, -4]}
script:
  - {t: 0.5, explain: {observer: 1, target: 4}}
expect:
  - {match: {event: sense}, lines: [{target: 2, strength: 0.7}, {target: 3, strength: 1}]}
  - match: {event: explain}
    lines: [{t: 0.5, confidence: 0, senses: {sight: {sensed: false, reason: occluded, blocker: Wall}}}]
