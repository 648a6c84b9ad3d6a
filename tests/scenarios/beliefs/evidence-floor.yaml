# A floor holds c up and is contact while it lasts. Under a ceiling, the ceiling wins.
duration_s: 4
profiles:
  guard:
    sight: {enabled: false}
entities:
  - {id: 1, team: 1, profile: guard, at: [0, 0, 0]}
  - {id: 2, team: 2, at: [-10, 0, 0]}
  - {id: 3, team: 2, at: [-20, 0, 0]}
script:
  - {t: 1, evidence: {observer: 1, target: 2, tag: footprints, floor: 0.4, duration_s: 2}}
  - {t: 1, evidence: {observer: 1, target: 3, tag: disguise, ceiling: 0.2, duration_s: 9}}
  - {t: 1, evidence: {observer: 1, target: 3, tag: footprints, floor: 0.9, duration_s: 9}}
expect:
  - match: {event: state, target: 2}
    lines:
      - {t: 1, state: suspected, position: [-10, 0, 0]}
      - {t: 1, state: detected}
      - {t: 3, state: lost, confidence: 0.4}
  - {match: {event: state, target: 3}, lines: [{t: 1, state: suspected, confidence: 0.2}]}
