duration_s: 1
level: a.obj
x-eyes: &eyes {range_m: 20, enabled: yes}
materials: {glass: {sight: 1}}
level_materials: [{object: "win*", material: glass}]
pains: {flash: {effects: {sight: 1}}}
profiles:
  a: {sight: {<<: *eyes, gain: 2}, senses: {scent: {}}, sensors: [{key: k, radius_m: 1}]}
  b: {extends: a, affiliation: [enemy]}
entities: [{id: 1, profile: a, at: [0, 0, 0], points: [1, [0, 1, 0]]}, {id: 0x2, represents: 1}]
occluders: [{id: 3, mesh: {file: b.obj}}]
clients: [{name: c, entity: 1, join_s: 1}]
script:
  - {t: 0, remove: 2}
  - {t: 0, poses: {ids: [1], at: [[1, 2, 3]]}}
  - {t: 1, explain: {observer: 1, target: 2}}
expect: [{match: {client: c}, during: [0, 1], count: 1, last: {targets: [{state: lost}]}}]
