# A zone replaces a custom sense's sphere, for emissions and for pulses.
duration_s: 4
profiles:
  plate:
    sight: {enabled: false}
    senses: {weight: {radius_m: 5, interval_s: 0}}
entities:
  - {id: 1, team: 1, profile: plate, zones: {weight: 10}}
  - {id: 2, team: 2, at: [2, 0, 0], emits: {weight: {radius_m: 0.3}}}
occluders:
  - {id: 10, enabled: false, box: {center: [50, 0, 0], size: [2, 1, 2]}}
script:
  - {t: 1, entity: {id: 2, at: [51.2, 0, 0]}}
  - {t: 2, entity: {id: 2, at: [53, 0, 0]}}
  - {t: 3, pulse: {source: 2, sense: weight, radius_m: 2.5}}
expect:
  - match: {event: sense}
    lines: [{t: 1, phase: active}, {t: 2, phase: inactive}, {t: 3, phase: instant}]
