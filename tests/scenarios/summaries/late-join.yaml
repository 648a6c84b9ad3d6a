# Whoever joins after everything has settled gets the present state, once, in that frame.
# A player whose entity is removed hears no more.
duration_s: 9
tick_hz: 10
profiles:
  guard:
    sight: {range_m: 20, half_angle_deg: 45, distance_falloff: 0, angle_falloff: 0, interval_s: 0}
    replication: {enabled: true}
entities:
  - {id: 1, team: 1, profile: guard, at: [0, 0, 0]}
  - {id: 2, team: 2, at: [10, 0, 0]}
  - {id: 3, team: 2, at: [10, 0, 1]}
clients:
  - {name: direct, entity: 2, join_s: 7}
  - {name: relayed, entity: 2, relay: true, join_s: 7}
  - {name: leaver, entity: 3}
script:
  - {t: 1, remove: 3}
expect:
  - {match: {client: direct}, lines: [{t: 7, awareness: fully_aware, targets: [{target: 2}]}]}
  - {match: {client: relayed}, lines: [{t: 7, awareness: fully_aware, targets: [{target: 2}]}]}
  - {match: {client: leaver}, during: [0, 0.9], last: {targets: [{target: 3, state: detected}]}}
  - {match: {client: leaver}, during: [1, 9], lines: []}
