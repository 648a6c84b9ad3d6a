# A bottle of 80 dB at 10 m is suspected for long enough to walk there, and then let go.
duration_s: 20
tick_hz: 10
entities:
  - {id: 1, team: 1, profile: percept/guard}
script:
  - {t: 0, sound: {at: [0, 0.1, 10], loudness_db: 80}}
expect:
  - match: {event: state}
    lines: [{t: 0, state: suspected, target: 0, place: 1}, {t: {min: 12}, state: undetected}]
