server_sources += files(
  'checks.c', 'daemon.c', 'host.c', 'hosted.c', 'inspector.c', 'invocation.c', 'log.c', 'peer.c',
  'platform.c', 'pool.c', 'runner.c', 'settings.c',
  'engine/checkpoint.c', 'engine/engine.c', 'engine/frames.c', 'engine/meshes.c',
  'engine/queries.c', 'engine/recovery.c', 'engine/tuning.c', 'engine/upload.c')
