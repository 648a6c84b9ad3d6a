# Names stand wherever ids go. An entity and an occluder may share one, and numbers still work.
duration_s: 4
include: shared/profiles.yaml
profiles: {guard: {sight: {range_m: 10}, replication: {enabled: true}}}
entities:
  - {name: gun, represents: thief, at: [50, 0, 0]}
  - {name: warden, team: 1, profile: guard, squad: north}
  - {id: mate, team: 1, profile: guard, squad: north, at: [-5, 0, 0], facing: [-1, 0, 0]}
  - {id: 1, name: thief, team: 2, at: [8, 0, 0]}
  - {name: door, team: 2, at: [15, 0, 5]}
occluders:
  - {name: door, box: {center: [5, 1.25, 0], size: [0.1, 2.5, 2]}}
clients:
  - {name: player, entity: thief}
script:
  - {t: 0.5, occluder: {id: door, enabled: false}}
  - {t: 0.5, all_in_range: {observer: warden}}
  - {t: 3.9, remove: thief}
expect:
  - {match: {observer: warden, sense: sight}, lines: [{t: 0.5, target: 1}, {target: thief}]}
  - {match: {observer: mate, sense: squad}, last: {emitter: warden}}
  - {match: {event: all_in_range}, lines: [{value: [thief]}]}
  - {match: {client: player, targets: [{target: thief}]}, count: {min: 1}}
  - {match: {target: door}, lines: []}
