tools_sources += files(
  'audience.c', 'expect.c', 'lines.c', 'meshes.c', 'pattern.c', 'play.c', 'printer.c',
  'private_daemon.c', 'record.c', 'reference.c', 'results.c', 'run.c', 'scenario.c', 'schemas.c',
  'send.c', 'walks.c')
