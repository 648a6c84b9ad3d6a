# A persistent player keeps its light gem and its meter through a respawn. A rival gets no gem.
duration_s: 4
profiles: {guard: {replication: {enabled: true}}}
lights: [{id: 1, at: [5, 2, 0], range_m: 10}]
entities:
  - {id: 1, team: 1, profile: guard}
  - {id: 2, team: 2, at: [20, 0, 0]}
  - {id: 3, team: 2, at: [5, 0, 1]}
clients:
  - {name: thief, entity: 2, light: true, persistent: true}
  - {name: rival, entity: 3}
script:
  - {t: 0, world: {ambient_light: 0.2}}
  - {t: 1, remove: {id: 2}}
  - {t: 2, entity: {id: 2, team: 2, at: [5, 0, 0]}}
expect:
  - match: {event: light, client: thief}
    lines: [{t: 0, value: 0.2}, {t: 1, value: null}, {t: 2, value: {min: 0.8}}]
  - {match: {event: light, client: rival}, lines: []}
  - {match: {event: summary, client: thief}, during: [2, 4], last: {targets: [{target: 2, seen: true}]}}
