# A thief is heard behind a pillar, steps out, and is seen.
duration_s: 3
tick_hz: 10
level: level.plevel
profiles:
  base: {replication: {enabled: true}}
  guard: {extends: base, sight: {range_m: 25}}
entities:
  - {id: 1, team: 1, profile: guard, at: [8.5, 0, 0], facing: [1, 0, 0]}
  - {id: 2, team: 2, name: thief, at: [12, 0, 0]}
occluders:
  - {id: 10, name: door, box: {center: [16, 1.2, 0], size: [0.2, 2.4, 1.5]}}
openings:
  - {id: 20, at: [16, 1.2, 0], door: 10}
clients:
  - {name: player, role: player, entity: 2}
script:
  - {t: 0.1, sound: {source: 2, loudness_db: 70, tags: [step]}}
  - {t: 0.3, explain: {observer: 1, target: 2}}
  - {t: 0.5, entity: {id: 2, at: [12, 0, 2]}}
expect:
  - {match: {event: explain}, last: {senses: {sight: {blocker: hall_pillar_west}}}}
  - {match: {event: state}, lines: [{state: suspected}, {state: detected}, {state: tracked}]}
  - {match: {event: summary}, last: {targets: [{target: 2, seen: true}]}}
