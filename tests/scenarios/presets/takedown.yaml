# A thief who creeps up behind a guard has half a second at arm's length, which is enough.
duration_s: 6
entities:
  - {id: 1, team: 1, profile: percept/guard}
  - {id: 2, team: 1, profile: percept/guard, at: [0, 0, 100]}
  - {id: 11, team: 2, stance: crouched, at: [-3.8, 0, 0]}
  - {id: 12, team: 2, stance: crouched, at: [-3.8, 0, 100]}
script:
  - {t: 0, walk: {id: 11, to: [-0.6, 0, 0], speed_mps: 1}}
  - {t: 0, walk: {id: 12, to: [-0.6, 0, 100], speed_mps: 1}}
  - {t: 3.55, entity: {id: 1, down: true}}
expect:
  - {match: {sense: touch, phase: active}, within: 0.05, lines: [{t: 3.02}, {t: 3.02}]}
  - {match: {observer: 1, state: detected}, lines: []}
  - {match: {observer: 2, state: detected}, lines: [{t: {min: 3.55, max: 4}}]}
