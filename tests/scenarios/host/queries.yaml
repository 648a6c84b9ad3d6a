# One target in view, one behind a door and one too far. At 1 s, c = 1 - 0.65 exp(-1.2 x 0.63).
duration_s: 1
materials:
  tinted: {sight: 0.5}
profiles:
  guard:
    sight: {range_m: 20, half_angle_deg: 45, distance_falloff: 0, angle_falloff: 0, interval_s: 0}
entities:
  - {id: 1, team: 1, profile: guard, at: [0, 0, 0]}
  - {id: 2, team: 2, at: [10, 0, 5]}
  - {id: 3, team: 2, at: [10, 0, 0]}
  - {id: 4, team: 2, at: [40, 0, 9]}
occluders:
  - {id: 10, name: cell_door, box: {center: [5, 1.5, 0], size: [0.1, 3, 2]}}
  - {id: 11, material: tinted, box: {center: [-5, 1.5, 0], size: [0.1, 3, 2]}}
script:
  - {t: 1, visible: {observer: 1, target: 2}}
  - {t: 1, visible: {observer: 1, target: 3}}
  - {t: 1, in_range: {observer: 1, target: 3}}
  - {t: 1, in_range: {observer: 1, target: 4}}
  - {t: 1, all_in_range: {observer: 1}}
  - {t: 1, beliefs: {observer: 1}}
  - t: 1
    lines_of_sight:
      from: [[0, 1, 0], [0, 1, 0], [0, 1, 0]]
      to: [[9, 1, 0], [-9, 1, 0], [0, 1, 9]]
  - {t: 1, explain: {observer: 1, target: 3}}
  - {t: 1, explain: {observer: 1, target: 2}}
expect:
  - {match: {event: visible}, lines: [{target: 2, value: 1}, {target: 3, value: 0}]}
  - {match: {event: in_range}, lines: [{target: 3, value: true}, {target: 4, value: false}]}
  - {match: {event: all_in_range}, lines: [{value: [2, 3]}]}
  - match: {event: beliefs}
    lines: [{targets: [{target: 2, state: tracked, confidence: 0.695, seen: true, awareness: alerted}]}]
  - {match: {event: lines_of_sight}, lines: [{shares: [0, 0.5, 1]}]}
  - match: {event: explain}
    lines:
      - {target: 3, senses: {sight: {sensed: false, reason: occluded, blocker: cell_door}}}
      - {target: 2, state: tracked, confidence: 0.695, senses: {sight: {sensed: true}}}
