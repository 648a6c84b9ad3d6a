# A torch, listed before its holder, is brighter than he is. A guard never senses its own gun.
duration_s: 2
profiles:
  guard:
    sight: {range_m: 20, half_angle_deg: 45, distance_falloff: 0, angle_falloff: 0, interval_s: 0}
entities:
  - {id: 3, represents: 2, at: [10, 0, 1], visibility: 0.8}
  - {id: 4, represents: 1, at: [1, 0, 0], team: 2}
  - {id: 1, team: 1, profile: guard, at: [0, 0, 0]}
  - {id: 2, team: 2, at: [10, 0, 0], visibility: 0.3}
script:
  - {t: 1, remove: 3}
  - {t: 1, visible: {observer: 1, target: 2}}
expect:
  - {match: {event: sense}, lines: [{t: 0, target: 2, emitter: 3, strength: 0.8, position: [10, 0, 1]}]}
  - {match: {event: visible}, lines: [{value: 0.3}]}
