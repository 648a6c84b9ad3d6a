# Full awareness comes at 0.85 even when `track` is higher, whichever way confidence gets there.
duration_s: 1.5
profiles:
  guard:
    belief: {track: 0.95}
entities:
  - {id: 1, team: 1, profile: guard, at: [0, 0, 0], facing: [1, 0, 0]}
  - {id: 2, team: 1, profile: guard, at: [0, 0, 5], facing: [1, 0, 0]}
  - {id: 3, team: 2, at: [-20, 0, 0]}
script:
  - {t: 0.5, confidence: {observer: 1, target: 3, value: 0.5}}
  - {t: 1, confidence: {observer: 1, target: 3, value: 0.9}}
  - {t: 1, confidence: {observer: 2, target: 3, value: 0.9}}
expect:
  - {match: {event: awareness, observer: 1}, last: {level: fully_aware}}
  - {match: {event: awareness, observer: 2}, last: {level: fully_aware}}
