host_listen: 127.0.0.1:7400
client_listen: 127.0.0.1:7401
http_listen: 127.0.0.1:7402
log_format: json
levels: .
threads: 2
limits:
  worlds: 16
  entities: 20000
  hostless_s: 60
materials:
  glass: {sight: 1, sound_loss_db: 10}
level_materials:
  - {source: "*glass*", material: glass}
  - {object: "trigger_*", material: ignore}
pains:
  flash: {effects: {sight: 1}, fade_per_s: 0.25}
profiles:
  warden: {extends: percept/guard, sight: {detect_at_m: [5, 25], detect_after_s: [1, 6]}}
  sentry: {sight: {range_m: 25}, replication: {enabled: true}}
  sniper: {extends: sentry, sight: {range_m: 120, half_angle_deg: 15}}
