# What explain says of a pulse, a command and hysteresis, and what ends a belief.
duration_s: 4
profiles: {guard: {senses: {radio: {radius_m: 1}}}}
entities:
  - {id: 1, team: 1, profile: guard}
  - {id: 2, team: 1, profile: guard, at: [0, 0, 200]}
  - {id: 9, team: 2, at: [8, 0, 0]}
script:
  - {t: 1, pulse: {source: 9, sense: radio, radius_m: 500}}
  - {t: 1.5, explain: {observer: 2, target: 9}}
  - {t: 2, explain: {observer: 1, target: 9}}
  - {t: 2.5, confidence: {observer: 2, target: 9, value: 0.9}}
  - {t: 3, forget: {observer: 2, target: 9}}
expect:
  - match: {event: explain, observer: 2}
    lines:
      - cause: radio
        senses: {radio: {instant: true, emitter: 9, sample_age_s: 0.5}}
        causes: [{cause: radio, age_s: 0.5, emitter: 9}]
  - {match: {event: explain, observer: 1}, lines: [{senses: {sight: {hysteresis: true}}}]}
  - {match: {event: state, observer: 2, state: expired}, lines: [{cause: command}]}
