# Only what is asked for arrives. An `active` that arrived gets its `inactive`, even after the
# subscription is cancelled; one that was filtered out does not.
duration_s: 4
profiles:
  guard:
    sight: {range_m: 20, half_angle_deg: 45, distance_falloff: 0, angle_falloff: 0, interval_s: 0}
entities:
  - {id: 1, team: 1, profile: guard, at: [0, 0, 0]}
  - {id: 2, team: 2, at: [10, 0, 0]}
  - {id: 3, team: 2, at: [10, 0, 1], visibility: 0.3}
subscriptions:
  - {id: 1, kinds: [sense], senses: [sight], min_strength: 0.5}
  - {id: 2, kinds: [sense], phases: [instant], tag: gunshot}
script:
  - {t: 1, sound: {source: 3, loudness_db: 80}}
  - {t: 1.5, sound: {source: 3, loudness_db: 80, tags: [gunshot]}}
  - {t: 2, unsubscribe: 1}
  - {t: 2, entity: {id: 1, facing: [-1, 0, 0]}}
  - {t: 3, entity: {id: 1, facing: [1, 0, 0]}}
expect:
  - lines:
      - {t: 0, target: 2, sense: sight, phase: active}
      - {t: 1.5, target: 3, sense: hearing, tags: [gunshot]}
      - {t: 2, target: 2, sense: sight, phase: inactive}
