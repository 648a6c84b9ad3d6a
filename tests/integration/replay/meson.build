test('replay', executable('test_replay', 'match.c', 'test_command.c', 'test_daemon.c',
    'test_files.c', 'test_scenarios.c', '../host/game.c', dependencies: support_dep),
  env: test_env, depends: support_programs, timeout: 600)
