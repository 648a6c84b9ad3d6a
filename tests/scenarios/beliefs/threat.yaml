# At 10 m threat is 0.517 c: low from c = 0.194 (0.182 s), medium from c = 0.581 (0.735 s).
# Half the guard's health adds 0.3, and 0.817 c with c at 1 is critical.
duration_s: 6
tick_hz: 100
profiles:
  guard:
    sight: {range_m: 20, half_angle_deg: 45, distance_falloff: 0, angle_falloff: 0, interval_s: 0}
entities:
  - {id: 1, team: 1, profile: guard, at: [0, 0, 0]}
  - {id: 2, team: 2, at: [10, 0, 0]}
script:
  - {t: 5, damage: {victim: 1, source: 2, amount: 50}}
expect:
  - match: {event: threat}
    lines: [{t: 0.19, level: low}, {t: 0.74, level: medium}, {t: 5, level: critical}]
  - {match: {observer: 1, level: medium}, lines: []}
