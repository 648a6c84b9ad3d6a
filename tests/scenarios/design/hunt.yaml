# A guard leaves his post for a noise, and so sees the thief whom he then runs down. Once the thief
# has gone he goes back, and faces as he did.
duration_s: 30
profiles: {guard: {sight: {range_m: 8, distance_falloff: 0, angle_falloff: 0}}}
entities:
  - {name: guard, team: 1, profile: guard}
  - {name: thief, team: 2, at: [-16, 0, 0]}
  - {name: relief, team: 2, at: [500, 0, 0]}
script:
  - {t: 0, patrol: {id: guard, route: [[0, 0, 0]], facing: [[0, 0, 1]], speed_mps: 2}}
  - {t: 1, sound: {at: [-10, 2, 0], loudness_db: 100}}
  - {when: {sense: hearing}, hunt: {id: $observer, target: 0, speed_mps: 4}}
  - {when: {target: thief, state: detected}, hunt: {id: $observer, target: $target, speed_mps: 5}}
  - {t: 8, entity: {id: thief, at: [500, 0, 0]}}
  - {t: 7, visible: {observer: guard, target: thief}}
  - {t: 29, entity: {id: relief, at: [0, 0, 1.4]}}
  - {t: 29, visible: {observer: guard, target: relief}}
expect:
  - {match: {target: thief, state: detected}, during: [2, 5], count: 1}
  - {match: {event: visible}, lines: [{value: 1}, {value: 1}]}
