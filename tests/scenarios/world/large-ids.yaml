# Ids that a double cannot tell apart stay apart.
duration_s: 1
profiles:
  guard:
    sight: {range_m: 20, half_angle_deg: 45, distance_falloff: 0, angle_falloff: 0, interval_s: 0}
    replication: {enabled: true}
entities:
  - {id: 18446744073709551615, team: 1, profile: guard, at: [0, 0, 0]}
  - {id: 9007199254740993, team: 2, at: [10, 0, 0]}
  - {id: "9007199254740992", team: 2, at: [-10, 0, 0]}
clients:
  - {name: player, entity: 9007199254740993}
expect:
  - {match: {event: sense, target: 9007199254740993}, lines: [{observer: "18446744073709551615"}]}
  - {match: {target: 9007199254740992}, lines: []}
  - {match: {client: player}, last: {targets: [{target: 9007199254740993}]}}
