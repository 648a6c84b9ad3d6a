# Damage is felt even from an ally: 0.5 + 2 x 20 / 200 = 0.7, placed where the game says.
duration_s: 2
profiles:
  guard:
    sight: {enabled: false}
entities:
  - {id: 1, team: 1, profile: guard, at: [0, 0, 0], max_health: 200}
  - {id: 2, team: 1, at: [50, 0, 0]}
script:
  - {t: 1, damage: {victim: 1, source: 2, amount: 20, at: [5, 0, 5]}}
expect:
  - {match: {event: sense}, lines: [{t: 1, sense: damage, strength: 0.7, position: [5, 0, 5]}]}
  - {match: {event: awareness}, last: {t: 1, level: alerted}}
