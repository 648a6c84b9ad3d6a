# 80 dB at 10 m has strength 1. A stun takes half of that away, and a quarter once half faded.
duration_s: 4
pains:
  stun: {effects: {hearing: 0.5}, fade_per_s: 0.5}
profiles:
  guard:
    sight: {enabled: false}
entities:
  - {id: 1, team: 1, profile: guard, at: [0, 0, 0]}
  - {id: 2, team: 2, at: [10, 0, 0]}
script:
  - {t: 1, pain: {id: 1, name: stun, level: 1}}
  - {t: 1, sound: {source: 2, loudness_db: 80}}
  - {t: 2, sound: {source: 2, loudness_db: 80}}
  - {t: 3.5, sound: {source: 2, loudness_db: 80}}
expect:
  - {match: {event: sense}, lines: [{strength: 0.5}, {strength: 0.75}, {strength: 1}]}
