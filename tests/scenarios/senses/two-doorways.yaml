# Legs of 5, 4 and 5 m and two openings: 80 - 20 log10(14) - 6 = 51.08, placed at the nearer one.
# With that one bricked up, only 120 dB of rock is left.
duration_s: 3
materials:
  rock: {sound_loss_db: 60}
profiles:
  guard:
    sight: {enabled: false}
entities:
  - {id: 1, team: 1, profile: guard, at: [0, 0, 0]}
  - {id: 2, team: 2, at: [12, 0, 0]}
occluders:
  - {id: 10, material: rock, box: {center: [4, 2, -4], size: [0.2, 4, 12]}}
  - {id: 11, material: rock, box: {center: [8, 2, -4], size: [0.2, 4, 12]}}
openings:
  - {id: 20, at: [4, 1.6, 3]}
  - {id: 21, at: [8, 1.6, 3]}
script:
  - {t: 1, sound: {source: 2, loudness_db: 80}}
  - {t: 2, remove_opening: 20}
  - {t: 2, sound: {source: 2, loudness_db: 80}}
expect:
  - {match: {event: sense}, lines: [{t: 1, level_db: 51.08, position: [4, 1.6, 3]}]}
