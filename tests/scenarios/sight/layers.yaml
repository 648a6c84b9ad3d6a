# A thermal camera sees only warm things (layer 2), and through a curtain (layer 4).
duration_s: 1
materials:
  cloth: {layers: 0b100}
profiles:
  guard:
    sight: {range_m: 20, half_angle_deg: 45, distance_falloff: 0, angle_falloff: 0, interval_s: 0}
  thermal: {extends: guard, sight: {detect_layers: 0b10, obstruct_layers: 0xfffffffb}}
entities:
  - {id: 1, team: 1, profile: guard, at: [0, 0, 0]}
  - {id: 2, team: 1, profile: thermal, at: [0, 0, 0]}
  - {id: 3, team: 2, at: [10, 0, 0], layers: 3}
  - {id: 4, team: 2, at: [10, 0, 6]}
occluders:
  - {id: 10, material: cloth, box: {center: [5, 1.5, 0], size: [0.01, 3, 2]}}
expect:
  - {match: {event: sense, observer: 1}, lines: [{target: 4}]}
  - {match: {event: sense, observer: 2}, lines: [{target: 3, strength: 1}]}
