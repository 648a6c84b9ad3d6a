# The game's physics reports a touch between bodies that do not overlap here.
duration_s: 3
profiles:
  guard:
    sight: {enabled: false}
entities:
  - {id: 1, team: 1, profile: guard, at: [0, 0, 0]}
  - {id: 2, team: 2, at: [3, 0, 0]}
script:
  - {t: 1, contact: {entity: 2, other: 1, at: [0.4, 1, 0]}}
  - {t: 2, contact: {entity: 2, other: 1, touching: false}}
expect:
  - match: {event: sense, sense: touch}
    lines:
      - {t: 1, phase: active, strength: 1, position: [3, 0, 0], contact: [0.4, 1, 0]}
      - {t: 2, phase: inactive}
  - {match: {state: detected}, lines: [{t: 1.072}]}
