# A grant may name its observers, and a profile may keep far observers from a client.
duration_s: 2
profiles:
  guard:
    sight: {range_m: 20, half_angle_deg: 45, distance_falloff: 0, angle_falloff: 0, interval_s: 0}
    replication: {enabled: true}
  discreet: {extends: guard, replication: {observer_range_m: 5}}
entities:
  - {id: 1, team: 1, profile: guard, at: [0, 0, 0]}
  - {id: 2, team: 1, profile: guard, at: [0, 0, 1]}
  - {id: 3, team: 1, profile: discreet, at: [0, 0, 2]}
  - {id: 9, team: 2, at: [10, 0, 0]}
clients:
  - {name: player, entity: 9, observers: [2, 3]}
expect:
  - {match: {client: player, observer: 1}, lines: []}
  - {match: {client: player, observer: 2}, last: {targets: [{target: 9, state: tracked}]}}
  - {match: {client: player, observer: 3}, lines: []}
