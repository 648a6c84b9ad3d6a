tools_sources += files(
  'actors.c', 'expect.c', 'hunts.c', 'inventory.c', 'journey.c', 'junit.c', 'line_keys.c',
  'lines.c', 'members.c', 'meshes.c', 'names.c', 'pattern.c', 'pattern_check.c', 'play.c',
  'printer.c', 'private_daemon.c', 'reactions.c', 'record.c', 'reference.c', 'results.c', 'run.c',
  'scenario.c', 'schemas.c', 'send.c', 'steps.c', 'suite.c', 'ways.c')
