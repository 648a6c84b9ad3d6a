# Filters by observer, by affiliation and by level. c reaches 0.6 at 0.775 s and 0.85 at 1.592 s.
duration_s: 2
tick_hz: 100
profiles:
  guard:
    sight: {range_m: 20, half_angle_deg: 45, distance_falloff: 0, angle_falloff: 0, interval_s: 0}
entities:
  - {id: 1, team: 1, profile: guard, at: [0, 0, 0]}
  - {id: 2, team: 1, profile: guard, at: [0, 0, 1]}
  - {id: 3, team: 2, at: [10, 0, 0]}
  - {id: 4, at: [10, 0, 1]}
subscriptions:
  - {id: 1, kinds: [awareness], observers: [1], min_awareness: alerted}
  - {id: 2, kinds: [state], observers: [2], affiliation: [neutral]}
  - {id: 3, kinds: [threat], observers: [1], min_threat: medium}
expect:
  - {match: {event: threat}, lines: [{t: 0.74, observer: 1, target: 3, level: medium}]}
  - {match: {observer: 1}, lines: [{t: 0.78, level: alerted}, {t: 1.6, level: fully_aware}]}
  - match: {observer: 2}
    lines: [{target: 4, state: suspected}, {target: 4, state: detected}, {target: 4, state: tracked}]
