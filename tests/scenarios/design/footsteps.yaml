# A step every 0.75 m, round a corner, and none once the walker has gone.
duration_s: 6
profiles: {guard: {sight: {enabled: false}}}
entities:
  - {name: guard, team: 1, profile: guard}
  - {name: thief, team: 2, at: [3, 0, 0]}
script:
  - {t: 0, walk: {id: thief, via: [[3, 0, 3]], to: [-30, 0, 3], speed_mps: 1.5, footsteps_db: 60}}
  - {t: 4.5, remove: thief}
expect:
  - {match: {sense: hearing, tags: [footstep]}, count: 8}
  - {match: {sense: hearing}, last: {t: {min: 4, max: 4.04}, position: [{min: -0.1, max: 0}, {min: 0}, 3]}}
