# However loud, a sound outside the listening zone is not heard. 120 - 20 log10(15) = 96.48.
duration_s: 2
profiles:
  round: {sight: {enabled: false}, hearing: {range_m: 20}}
  corridor: {sight: {enabled: false}, hearing: {box_m: [60, 10, 4]}}
entities:
  - {id: 1, team: 1, profile: round, at: [0, 0, 0]}
  - {id: 2, team: 1, profile: corridor, at: [0, 0, 0]}
  - {id: 3, team: 2, at: [15, 0, 0]}
  - {id: 4, team: 2, at: [25, 0, 0]}
  - {id: 5, team: 2, at: [0, 0, 10]}
script:
  - {t: 1, sound: {source: 3, loudness_db: 120, tags: [gunshot, rifle]}}
  - {t: 1.1, sound: {source: 4, loudness_db: 120}}
  - {t: 1.2, sound: {source: 5, loudness_db: 120}}
expect:
  - match: {event: sense, observer: 1}
    lines: [{target: 3, level_db: 96.48, tags: [gunshot, rifle]}, {target: 5, level_db: 100, tags: []}]
  - {match: {event: sense, observer: 2}, lines: [{target: 3}, {target: 4, level_db: 92.04}]}
