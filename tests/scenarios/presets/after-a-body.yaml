# 30 s after finding a body, a guard still detects at least a third faster. In the end he calms down.
duration_s: 260
tick_hz: 10
entities:
  - {id: 1, team: 1, profile: percept/guard}
  - {id: 9, team: 1, clue: 1, down: true, stance: prone, at: [5, 0, 0]}
script:
  - {t: 2, remove: 9}
  - {t: 32, entity: {id: 2, team: 2, at: [15, 0, 0]}}
  - {t: 35, remove: 2}
expect:
  - {match: {event: clue}, lines: [{t: {max: 2}, target: 9, value: 1}]}
  - {match: {target: 2, state: detected}, lines: [{t: {max: 34}}]}
  - match: {event: alert}
    lines:
      - {target: 9, value: 1}
      - {target: 2, value: 1}
      - {t: {min: 234, max: 235}, value: {min: 0.099, max: 0.1}}
