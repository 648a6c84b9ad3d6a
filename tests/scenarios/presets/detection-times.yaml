# A still, lit thief at 5, 15 and 25 m is detected after 1, 3 and 8 s. A runner takes about half.
duration_s: 9
entities:
  - {id: 1, team: 1, profile: percept/guard}
  - {id: 2, team: 1, profile: percept/guard, at: [0, 0, 100]}
  - {id: 3, team: 1, profile: percept/guard, at: [0, 0, 200]}
  - {id: 4, team: 1, profile: percept/guard, at: [0, 0, 300]}
  - {id: 11, team: 2, at: [5, 0, 0]}
  - {id: 12, team: 2, at: [15, 0, 100]}
  - {id: 13, team: 2, at: [25, 0, 200]}
  - {id: 14, team: 2, at: [14.7, 0, 295]}
script:
  - {t: 0, walk: {id: 14, to: [14.7, 0, 307], speed_mps: 6}}
expect:
  - {match: {observer: 1, state: detected}, lines: [{t: {min: 1, max: 1.15}}]}
  - {match: {observer: 2, state: detected}, lines: [{t: {min: 3, max: 3.15}}]}
  - {match: {observer: 3, state: detected}, lines: [{t: {min: 8, max: 8.15}}]}
  - {match: {observer: 4, state: detected}, lines: [{t: {min: 1.4, max: 1.75}}]}
