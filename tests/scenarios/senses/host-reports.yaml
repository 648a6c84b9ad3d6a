# The game computes a radar itself. With sight's gain it detects as fast, but is never precise, so
# it never tracks; contact outlasts it by grace_s. An ally is filtered out as by any sense.
duration_s: 6
profiles:
  guard:
    sight: {enabled: false}
    senses: {radar: {gain: 1.2}}
entities:
  - {id: 1, team: 1, profile: guard, at: [0, 0, 0]}
  - {id: 2, team: 2, at: [300, 0, 0]}
  - {id: 3, team: 1, at: [300, 0, 9]}
script:
  - {t: 1, report: {observer: 1, target: 2, sense: radar, phase: active, strength: 1}}
  - {t: 1, report: {observer: 1, target: 3, sense: radar, phase: active, strength: 1}}
  - {t: 2, report: {observer: 1, target: 2, sense: radar, phase: inactive}}
expect:
  - {match: {event: sense}, lines: [{t: 1, target: 2, phase: active}, {t: 2, phase: inactive}]}
  - match: {event: state}
    lines:
      - {t: 1.137, state: suspected}
      - {t: 1.370, state: detected}
      - {t: 5, state: lost, confidence: 0.42, position: [300, 0, 0]}
