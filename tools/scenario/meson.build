tools_sources += files(
  'expect.c', 'lines.c', 'members.c', 'meshes.c', 'pattern.c', 'play.c', 'printer.c',
  'private_daemon.c', 'record.c', 'reference.c', 'results.c', 'run.c', 'scenario.c', 'schemas.c',
  'send.c', 'walks.c')
