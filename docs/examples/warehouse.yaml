# A warehouse with a gallery along its north wall, one guard on patrol and a camera upstairs.
duration_s: 95
tick_hz: 10
entities:
  - {name: patrol, team: 1, profile: percept/guard, at: [3, 0, 17]}
  - {name: camera, team: 1, profile: percept/camera, at: [1, 3.2, 2.5]}
occluders:
  - {name: floor, box: {center: [18, -0.5, 12], size: [36, 1, 24]}}
  - {name: gallery, box: {center: [18, 3.1, 2.5], size: [36, 0.2, 5]}}
  - {name: parapet, box: {center: [18, 4.2, 5], size: [36, 2, 0.2]}}
  - {name: crate, box: {center: [12, 4.2, 1.5], size: [2, 2, 2]}}
  - {name: rack_a, box: {center: [11, 1.25, 13], size: [10, 2.5, 1]}}
  - {name: rack_b, box: {center: [11, 1.25, 20.5], size: [10, 2.5, 1]}}
  - {name: rack_c, box: {center: [10, 1.25, 5.5], size: [14, 2.5, 1]}}
  - {name: office_west, box: {center: [27, 1.5, 17.5], size: [0.3, 3, 13]}}
  - {name: office_north, box: {center: [33, 1.5, 11], size: [6, 3, 0.3]}}
script:
  - {t: 0, pan: {id: camera, half_angle_deg: 20, period_s: 10}}
  - t: 0
    patrol: {id: patrol, route: [[22, 0, 17], [22, 0, 9], [3, 0, 9], [3, 0, 17]],
             speed_mps: 1.4, wait_s: 2}
