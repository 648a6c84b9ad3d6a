local_tests = executable('test_local', '../host/game.c',
  'test_inspect.c', 'test_meter.c', 'test_player.c', 'test_world.c',
  dependencies: support_dep)
test('local', local_tests, env: test_env, depends: support_programs, timeout: 300)
