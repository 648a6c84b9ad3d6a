# A camera sees a narrow cone, and neither hears nor feels. A profile can extend it.
duration_s: 4
profiles:
  slow: {extends: percept/camera, sight: {detect_after_s: [3, 9]}}
entities:
  - {id: 1, team: 1, profile: percept/camera}
  - {id: 2, team: 1, profile: slow, at: [0, 0, 100]}
  - {id: 11, team: 2, at: [5, 0, 0]}
  - {id: 12, team: 2, at: [5, 0, 100]}
  - {id: 13, team: 2, at: [0, 0, 0.5]}
script:
  - {t: 1, sound: {source: 13, loudness_db: 100}}
expect:
  - {match: {observer: 1, state: detected}, lines: [{t: {min: 1.5, max: 1.65}, target: 11}]}
  - {match: {observer: 2, state: detected}, lines: [{t: {min: 3, max: 3.15}}]}
  - {match: {target: 13}, lines: []}
