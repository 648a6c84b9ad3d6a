test('host_link',
  executable('test_host_link', 'raw.c', 'test_access.c', 'test_limits.c', 'test_parts.c',
    'test_process.c', 'test_worlds.c', dependencies: support_dep),
  env: test_env, depends: support_programs, timeout: 600)
