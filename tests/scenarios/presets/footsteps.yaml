# Footsteps alone make a guard suspicious, however loud and however many. They identify nobody.
duration_s: 10
entities:
  - {id: 1, team: 1, profile: percept/guard}
  - {id: 2, team: 2, at: [-3, 0, 0]}
script:
  - {t: 0, sound: {source: 2, loudness_db: 60}}
  - {t: 0.5, sound: {source: 2, loudness_db: 63}}
  - {t: 1, sound: {source: 2, loudness_db: 66}}
  - {t: 1.5, sound: {source: 2, loudness_db: 69}}
  - {t: 2, sound: {source: 2, loudness_db: 72}}
  - {t: 2.5, sound: {source: 2, loudness_db: 75}}
  - {t: 3, sound: {source: 2, loudness_db: 78}}
  - {t: 3.5, sound: {source: 2, loudness_db: 81}}
  - {t: 4, sound: {source: 2, loudness_db: 84}}
  - {t: 4.5, sound: {source: 2, loudness_db: 87}}
  - {t: 5, sound: {source: 2, loudness_db: 90}}
  - {t: 5.5, sound: {source: 2, loudness_db: 93}}
  - {t: 6, sound: {source: 2, loudness_db: 96}}
  - {t: 6.5, sound: {source: 2, loudness_db: 99}}
  - {t: 7, sound: {source: 2, loudness_db: 102}}
  - {t: 7.5, sound: {source: 2, loudness_db: 105}}
expect:
  - {match: {sense: hearing}, count: 16}
  - {match: {event: state}, lines: [{state: suspected}]}
