# Sound climbs a ladder through a hatch, until the hatch is shut or the ladder is gone. The preset
# needs no setting for it.
duration_s: 4
walkable: true
entities:
  - {id: 1, team: 1, profile: percept/guard, at: [0, 3.2, 0], facing: [-1, 0, 0]}
  - {id: 2, team: 2, at: [0, 0, 0]}
occluders:
  - {id: 10, name: ground, box: {center: [3, -0.5, 0], size: [12, 1, 8]}}
  - {id: 11, name: loft, box: {center: [1, 3.1, 0], size: [8, 0.2, 8]}}
  - {id: 12, name: hatch, movable: true, enabled: false, box: {center: [7, 3.1, 0], size: [4, 0.2, 8]}}
script:
  - {t: 0, link: {id: 1, from: [5.6, 0, 0], to: [4.6, 3.2, 0]}}
  - {t: 0.5, sound: {source: 2, loudness_db: 62}}
  - {t: 1, occluder: {id: 12, enabled: true}}
  - {t: 1.5, sound: {source: 2, loudness_db: 62}}
  - {t: 2, occluder: {id: 12, enabled: false}}
  - {t: 2, remove_link: 1}
  - {t: 2.5, sound: {source: 2, loudness_db: 62}}
expect:
  - match: {sense: hearing}
    lines:
      - t: 0.5
        level_db: {min: 31, max: 35}
        position: [{min: 4, max: 6.5}, {min: 3.2, max: 5}, {min: -1, max: 1}]
