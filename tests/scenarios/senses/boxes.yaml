# A box may replace the detector's sphere, or the emitter's, and turns with its entity.
duration_s: 2
profiles:
  guard:
    sight: {enabled: false}
    senses: {field: {box_m: [10, 2, 2], interval_s: 0}}
entities:
  - {id: 1, team: 1, profile: guard, at: [0, 0, 0]}
  - {id: 2, team: 2, at: [4, 0, 0], emits: {field: {radius_m: 0.5}}}
  - {id: 3, team: 2, at: [0, 0, 4], emits: {field: {radius_m: 0.5}}}
  - {id: 4, team: 2, at: [-3, 0, 5], emits: {field: {box_m: [1, 2, 12]}}}
script:
  - {t: 1, entity: {id: 1, facing: [0, 0, 1]}}
expect:
  - {match: {event: sense, target: 2}, lines: [{t: 0, phase: active}, {t: 1, reason: out_of_range}]}
  - {match: {event: sense, target: 3}, lines: [{t: 1, phase: active}]}
  - {match: {event: sense, target: 4}, lines: [{t: 0, phase: active}, {t: 1, reason: out_of_range}]}
