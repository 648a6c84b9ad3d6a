# The lookout sees the thief and tells the sleeper. The archer, alone, is hit from behind. Someone
# stands right above the archer, and others come and go.
duration_s: 6
tick_hz: 10
profiles:
  guard: {sight: {range_m: 12, interval_s: 0}}
entities:
  - {id: 1, name: lookout, team: 1, squad: 1, profile: guard}
  - {id: 2, name: sleeper, team: 1, squad: 1, profile: guard, at: [-9, 0, 0], facing: [-1, 0, 0]}
  - {id: 5, name: upstairs, team: 1, profile: guard, at: [0, 3, -14], facing: [0, 0, -1]}
  - {id: 3, name: archer, team: 1, profile: guard, at: [0, 0, -14], facing: [0, 0, -1]}
  - {id: 4, name: thief, team: 2, at: [4, 0, 0]}
  - {id: 6, name: cat, at: [-4, 0, -11]}
lights:
  - {id: 1, name: lamp, at: [4, 2, -6], range_m: 5}
script:
  - {t: 3, damage: {victim: archer, source: thief, amount: 10}}
  - {t: 4, sound: {source: cat, loudness_db: 55}}
  - {t: 5, entity: {id: 7, name: latecomer, at: [8, 0, -8]}}
  - {t: 5, remove: sleeper}
