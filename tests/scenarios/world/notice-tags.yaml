# A profile's own notice tags replace the default ones.
duration_s: 3
profiles:
  guard:
    sight: {range_m: 20, half_angle_deg: 45, distance_falloff: 0, angle_falloff: 0, interval_s: 0}
    notice_tags: [traitor]
entities:
  - {id: 1, team: 1, profile: guard, at: [0, 0, 0]}
  - {id: 2, team: 1, at: [5, 0, 0], tags: [corpse]}
script:
  - {t: 1, entity: {id: 2, tags: [traitor]}}
  - {t: 2, entity: {id: 2, tags: []}}
expect:
  - {match: {event: sense}, lines: [{t: 1, phase: active}, {t: 2, reason: affiliation}]}
  - {match: {event: state}, last: {t: 2, state: expired}}
