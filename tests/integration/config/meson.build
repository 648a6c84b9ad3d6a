test('config', executable('test_config', 'config_test.c', dependencies: support_dep),
  env: test_env, depends: support_programs, timeout: 300)
