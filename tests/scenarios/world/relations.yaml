# Two teams make a truce; one guard keeps a grudge, and sees its enemy half as well.
duration_s: 4
profiles:
  guard:
    sight: {range_m: 20, half_angle_deg: 45, distance_falloff: 0, angle_falloff: 0, interval_s: 0}
entities:
  - {id: 1, team: 1, profile: guard, at: [0, 0, 0]}
  - {id: 2, team: 1, profile: guard, at: [0, 0, 1]}
  - {id: 3, team: 2, at: [10, 0, 0]}
script:
  - {t: 1, teams: {team: 1, other: 2, relation: ally}}
  - {t: 2, relation: {observer: 2, target: 3, relation: enemy, visibility: 0.5}}
  - {t: 3, teams: {team: 1, other: 2, relation: default}}
expect:
  - match: {event: sense, observer: 1}
    lines: [{t: 0, strength: 1}, {t: 1, reason: affiliation}, {t: 3, strength: 1}]
  - match: {event: sense, observer: 2}
    lines: [{t: 0, strength: 1}, {t: 1, reason: affiliation}, {t: 2, strength: 0.5}]
