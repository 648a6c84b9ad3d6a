# A guard who has lost a thief, even one that he had only just detected, is not unaware for 60 s.
duration_s: 130
tick_hz: 10
entities:
  - {id: 1, team: 1, profile: percept/guard}
  - {id: 2, team: 2, at: [5, 0, 0]}
script:
  - {t: 1.2, entity: {id: 2, at: [-100, 0, 0]}}
expect:
  - {match: {state: lost}, count: 1}
  - {match: {event: awareness, level: unaware}, lines: [{t: {min: 61.2}}]}
