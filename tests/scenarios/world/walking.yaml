# In centimetres, at 2 m/s. A second walk starts from where the first has got to; placing ends it.
duration_s: 5
tick_hz: 10
coordinates: unreal
profiles:
  guard:
    sight: {range_m: 20, half_angle_deg: 45, distance_falloff: 0, angle_falloff: 0, interval_s: 0}
entities:
  - {id: 1, team: 1, profile: guard, at: [0, 0, 0]}
  - {id: 2, team: 2, at: [1000, 0, 0]}
script:
  - {t: 0, walk: {id: 2, to: [1000, 600, 0], speed_mps: 2}}
  - {t: 1, beliefs: {observer: 1}}
  - {t: 1, walk: {id: 2, to: [900, 200, 0], speed_mps: 2}}
  - {t: 2, beliefs: {observer: 1}}
  - {t: 2, walk: {id: 2, to: [1900, 200, 0], speed_mps: 1}}
  - {t: 3, poses: {ids: [2], at: [[500, 0, 0]]}}
  - {t: 4, beliefs: {observer: 1}}
expect:
  - match: {event: beliefs}
    lines:
      - {targets: [{position: [1000, 200, 0]}]}
      - {targets: [{position: [900, 200, 0]}]}
      - {targets: [{position: [500, 0, 0]}]}
