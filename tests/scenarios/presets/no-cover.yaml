# A post, a picket fence and a wavering light are no cover, and sight does not flicker.
duration_s: 8
entities:
  - {id: 1, team: 1, profile: percept/guard}
  - {id: 2, team: 1, profile: percept/guard, at: [0, 0, 100]}
  - {id: 3, team: 1, profile: percept/guard, at: [0, 0, 200]}
  - {id: 11, team: 2, at: [5, 0, 0]}
  - {id: 12, team: 2, at: [6, 0, 98]}
  - {id: 13, team: 2, at: [5, 0, 200]}
lights:
  - {id: 1, at: [5, 3, 0], range_m: 30, intensity: 2}
  - {id: 2, at: [7, 3, 100], range_m: 30, intensity: 2}
  - {id: 3, name: torch, at: [5, 3, 200], range_m: 30, intensity: 2}
occluders:
  - {id: 10, name: post, box: {center: [4, 1.5, 0], size: [0.06, 3, 0.06]}}
  - {id: 20, box: {center: [5, 1, 98], size: [0.02, 2, 0.15]}}
  - {id: 21, box: {center: [5, 1, 98.25], size: [0.02, 2, 0.15]}}
  - {id: 22, box: {center: [5, 1, 98.5], size: [0.02, 2, 0.15]}}
  - {id: 23, box: {center: [5, 1, 98.75], size: [0.02, 2, 0.15]}}
  - {id: 24, box: {center: [5, 1, 99], size: [0.02, 2, 0.15]}}
  - {id: 25, box: {center: [5, 1, 99.25], size: [0.02, 2, 0.15]}}
  - {id: 26, box: {center: [5, 1, 99.5], size: [0.02, 2, 0.15]}}
  - {id: 27, box: {center: [5, 1, 99.75], size: [0.02, 2, 0.15]}}
  - {id: 28, box: {center: [5, 1, 100], size: [0.02, 2, 0.15]}}
  - {id: 29, box: {center: [5, 1, 100.25], size: [0.02, 2, 0.15]}}
  - {id: 30, box: {center: [5, 1, 100.5], size: [0.02, 2, 0.15]}}
  - {id: 31, box: {center: [5, 1, 100.75], size: [0.02, 2, 0.15]}}
  - {id: 32, box: {center: [5, 1, 101], size: [0.02, 2, 0.15]}}
  - {id: 33, box: {center: [5, 1, 101.25], size: [0.02, 2, 0.15]}}
  - {id: 34, box: {center: [5, 1, 101.5], size: [0.02, 2, 0.15]}}
  - {id: 35, box: {center: [5, 1, 101.75], size: [0.02, 2, 0.15]}}
  - {id: 36, box: {center: [5, 1, 102], size: [0.02, 2, 0.15]}}
script:
  - {t: 0, world: {ambient_light: 0}}
  - {t: 0, walk: {id: 12, to: [6, 0, 102], speed_mps: 0.5}}
  - {t: 0.4, light: {id: 3, intensity: 0}}
  - {t: 0.8, light: {id: 3, intensity: 2}}
  - {t: 1.2, light: {id: 3, intensity: 0}}
  - {t: 1.6, light: {id: 3, intensity: 2}}
  - {t: 2, light: {id: 3, intensity: 0}}
  - {t: 2.4, light: {id: 3, intensity: 2}}
  - {t: 2.8, light: {id: 3, intensity: 0}}
  - {t: 3.2, light: {id: 3, intensity: 2}}
  - {t: 3.6, light: {id: 3, intensity: 0}}
  - {t: 4, light: {id: 3, intensity: 2}}
  - {t: 4.4, light: {id: 3, intensity: 0}}
  - {t: 4.8, light: {id: 3, intensity: 2}}
  - {t: 5.2, light: {id: 3, intensity: 0}}
  - {t: 5.6, light: {id: 3, intensity: 2}}
  - {t: 6, light: {id: 3, intensity: 0}}
  - {t: 6.4, light: {id: 3, intensity: 2}}
  - {t: 6.8, light: {id: 3, intensity: 0}}
  - {t: 7.2, light: {id: 3, intensity: 2}}
  - {t: 7.6, light: {id: 3, intensity: 0}}
expect:
  - {match: {observer: 1, sense: sight}, count: [1, 4]}
  - {match: {observer: 1, state: detected}, lines: [{t: {max: 4}}]}
  - {match: {observer: 2, sense: sight}, count: [1, 4]}
  - {match: {observer: 2, state: detected}, lines: [{t: {max: 4}}]}
  - {match: {observer: 3, sense: sight}, count: [1, 4]}
  - {match: {observer: 3, state: detected}, lines: [{t: {max: 4}}]}
