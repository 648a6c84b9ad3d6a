# Each of an entity's emissions is switched on its own.
duration_s: 3
profiles:
  guard:
    sight: {range_m: 20, half_angle_deg: 45, distance_falloff: 0, angle_falloff: 0, interval_s: 0}
    hearing: {interval_s: 0}
entities:
  - {id: 1, team: 1, profile: guard, at: [0, 0, 0]}
  - {id: 2, team: 2, at: [0.7, 0, 0], passive_db: 45, emits: {touch: {enabled: false}}}
script:
  - {t: 1, entity: {id: 2, emits: {sight: {enabled: false}, touch: {}}}}
  - {t: 2, entity: {id: 2, emits: {hearing: {enabled: false}}}}
expect:
  - {match: {sense: sight}, lines: [{t: 0, phase: active}, {t: 1, phase: inactive, reason: disabled}]}
  - {match: {sense: touch}, lines: [{t: 1, phase: active}]}
  - {match: {sense: hearing}, lines: [{t: 0, strength: 0.5}, {t: 2, phase: inactive, reason: disabled}]}
