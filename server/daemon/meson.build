server_sources += files(
  'checks.c', 'daemon.c', 'host.c', 'hosted.c', 'inspector.c', 'invocation.c', 'log.c', 'peer.c',
  'platform.c', 'pool.c', 'runner.c', 'settings.c')
