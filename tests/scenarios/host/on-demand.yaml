# An on-demand camera sleeps until a subscription names it; one for everybody does not wake it.
duration_s: 3
profiles:
  guard:
    sight: {range_m: 20, half_angle_deg: 45, distance_falloff: 0, angle_falloff: 0, interval_s: 0}
    on_demand: true
entities:
  - {id: 1, team: 1, profile: guard, at: [0, 0, 0]}
  - {id: 2, team: 2, at: [10, 0, 0]}
subscriptions:
  - {id: 1}
script:
  - {t: 1, subscribe: {id: 2, observers: [1]}}
  - {t: 2, unsubscribe: 2}
expect:
  - {match: {event: sense}, lines: [{t: 1, phase: active}, {t: 2, phase: inactive, reason: disabled}]}
  - {match: {state: detected}, lines: [{t: 1.37}]}
