# A pulse works with passive emission off, and adds 0.6 x 0.5 x 0.55 = 0.165.
duration_s: 2
profiles:
  guard:
    sight: {enabled: false}
    senses: {magic: {radius_m: 2, interval_s: 0}}
entities:
  - {id: 1, team: 1, profile: guard, at: [0, 0, 0]}
  - {id: 2, team: 2, at: [6, 0, 0], emits: {magic: {enabled: false, radius_m: 50}}}
script:
  - {t: 0.5, pulse: {source: 2, sense: magic, radius_m: 3}}
  - {t: 1, pulse: {source: 2, sense: magic, radius_m: 5, strength: 0.5}}
expect:
  - {match: {event: sense}, lines: [{t: 1, phase: instant, strength: 0.5, position: [6, 0, 0]}]}
  - {match: {state: suspected}, within: 0.001, lines: [{t: 1, confidence: 0.165}]}
