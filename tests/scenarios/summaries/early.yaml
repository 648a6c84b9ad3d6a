# With `early`, a meter starts near 0 before the guard suspects anything, and drains back to 0.
duration_s: 40
tick_hz: 10
profiles:
  early: {replication: {enabled: true, early: true, min_confidence: 0.01}}
  plain: {replication: {enabled: true, min_confidence: 0.01}}
entities:
  - {id: 1, team: 1, profile: early}
  - {id: 3, team: 1, profile: plain}
  - {id: 2, team: 2, at: [25, 0, 0]}
clients: [{name: thief, entity: 2}]
script:
  - {t: 8, entity: {id: 2, at: [-100, 0, 0]}}
expect:
  - {match: {client: thief, observer: 1, targets: [{state: undetected, confidence: {max: 0.1}}]}, during: [0, 2], count: [1, 99]}
  - {match: {client: thief, observer: 1, targets: [{state: remembered}]}, count: [1, 99]}
  - {match: {client: thief, observer: 1}, last: {targets: []}}
  - {match: {client: thief, observer: 3, targets: [{state: undetected}]}, count: 0}
  - {match: {client: thief, observer: 3, targets: [{state: remembered}]}, count: 0}
