# A mark stands for its owner, lies where it was left, and lasts for [1, 2.5).
duration_s: 4
profiles:
  guard:
    sight: {enabled: false}
    senses: {scent: {interval_s: 0}}
entities:
  - {id: 1, team: 1, profile: guard, at: [0, 0, 0]}
  - {id: 2, team: 2, at: [90, 0, 0]}
script:
  - {t: 1, trail: {owner: 2, sense: scent.blood, at: [1, 0, 0], radius_m: 2, strength: 0.6, duration_s: 1.5}}
  - {t: 3, trail: {owner: 2, sense: scent, radius_m: 2, duration_s: 1}}
expect:
  - match: {event: sense}
    lines:
      - {t: 1, target: 2, sense: scent, phase: active, strength: 0.6, position: [1, 0, 0]}
      - {t: 2.5, target: 2, phase: inactive}
