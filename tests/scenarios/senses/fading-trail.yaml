# A fading mark is half as strong half way through its life. A subtype comes as a tag, from a mark,
# a pulse or an emission, and a subscription can ask for it.
duration_s: 8
profiles:
  hound:
    sight: {enabled: false}
    senses: {scent: {radius_m: 1, interval_s: 0}}
entities:
  - {id: 1, team: 1, profile: hound}
  - {id: 2, team: 2, at: [90, 0, 0]}
subscriptions: [{id: 1, kinds: [sense], tag: blood}]
script:
  - {t: 0, trail: {owner: 2, sense: scent.blood, at: [10, 0, 0], strength: 0.8, duration_s: 4, fade: true}}
  - {t: 2, entity: {id: 1, at: [10, 0, 0]}}
  - {t: 5, pulse: {source: 2, sense: scent.sweat, radius_m: 100}}
  - {t: 6, pulse: {source: 2, sense: scent.blood, radius_m: 100}}
  - {t: 7, entity: {id: 2, emits: {scent.blood: {radius_m: 100}}}}
expect:
  - match: {event: sense}
    lines:
      - {t: 2, phase: active, strength: 0.4, tags: [blood]}
      - {t: 4, phase: inactive}
      - {t: 6, phase: instant, tags: [blood]}
      - {t: 7, phase: active, tags: [blood]}
