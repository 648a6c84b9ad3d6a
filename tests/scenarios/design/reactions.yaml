# Each sound that the guard hears sets off an echo 1 s later. Only the first opens the door.
duration_s: 5
include: [shared/profiles.yaml]
entities:
  - {name: guard, team: 1, profile: guard}
  - {name: thief, team: 2, at: [-4, 0, 0]}
script:
  - {t: 1, sound: {source: thief, loudness_db: 70, tags: [shout]}}
  - {t: 3, sound: {source: thief, at: [-4, 0, 2], loudness_db: 70, tags: [shout]}}
  - {when: {tags: [shout]}, after_s: 1, sound: {at: $position, loudness_db: 70, tags: [echo]}}
  - {when: {sense: hearing}, once: true, visible: {observer: $observer, target: $target}}
  - {t: 2, when: {tags: [shout]}, in_range: {observer: guard, target: $emitter}}
expect:
  - {match: {tags: [echo]}, lines: [{t: 2}, {t: 4, position: [-4, 0, 2]}]}
  - {match: {event: visible}, lines: [{t: 1.03, observer: guard, target: thief}]}
  - {match: {event: in_range}, lines: [{t: 3.03}]}
