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
  - {name: dog, team: 1, profile: percept/dog, at: [200, 0, 0], look: [0, 0, 1], squad: kennel}
  - {name: body, team: 1, at: [300, 0, 0], stance: prone, down: true, clue: 1}
lights:
  - {name: lamp, at: [200, 3, 0], range_m: 8}
occluders:
  - {name: post, cylinder: {center: [202, 1, 0], radius_m: 0.3, height_m: 2}, movable: true}
  - {id: 10, name: door, box: {center: [16, 1.2, 0], size: [0.2, 2.4, 1.5]}}
openings:
  - {id: 20, at: [16, 1.2, 0], door: 10}
clients:
  - {name: player, role: player, entity: 2}
script:
  - {t: 0.1, sound: {source: 2, loudness_db: 70, tags: [step]}}
  - {t: 0.3, explain: {observer: 1, target: 2}}
  - {t: 0.5, entity: {id: 2, at: [12, 0, 2]}}
  - {t: 0, patrol: {id: dog, route: [[205, 0, 0], [200, 0, 0]], speed_mps: 1, wait_s: 1}}
  - {t: 0, pan: {id: dog, half_angle_deg: 30, period_s: 2}}
  - {when: {target: thief, state: detected}, once: true, light_at: {entity: $target}}
expect:
  - {match: {event: light_at}, lines: [{t: {min: 0.5}, value: 1}]}
  - {match: {state: detected}, lines: [{target: thief, cause: sight}]}
  - {match: {event: explain}, last: {senses: {sight: {blocker: hall_pillar_west}}}}
  - {match: {event: state}, lines: [{state: suspected}, {state: detected}, {state: tracked}]}
  - {match: {event: summary}, last: {targets: [{target: 2, seen: true}]}}
