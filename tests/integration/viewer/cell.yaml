# A guard faces a shut door, which opens for the second half. One name tries to be markup, and one
# id is too large for a JavaScript number.
duration_s: 4
level: cell.obj
profiles:
  guard:
    sight: {range_m: 20, half_angle_deg: 45, distance_falloff: 0, angle_falloff: 0, interval_s: 0}
entities:
  - {id: 1, name: warden, team: 1, profile: guard, at: [0, 0, 0], facing: [1, 0, 0]}
  - {id: 2, name: thief, team: 2, at: [8, 0, 0]}
  - {id: 18446744073709551615, name: '<img src=x id="injected">\', team: 1, profile: guard,
     at: [0, 0, 4], facing: [-1, 0, 0]}
occluders:
  - {id: 10, name: cell_door, box: {center: [5, 1.25, 0], size: [0.1, 2.5, 2]}}
script:
  - {t: 2, occluder: {id: 10, enabled: false}}
  - {t: 3.5, sound: {source: 2, loudness_db: 70}}
