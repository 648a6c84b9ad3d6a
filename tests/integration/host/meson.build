host_tests = executable('test_host',
  'game.c', 'proxy.c', 'test_access.c', 'test_api.c', 'test_backlog.c', 'test_bad_input.c',
  'test_checkpoints.c', 'test_commands.c', 'test_geometry_changes.c',
  'test_meshes.c', 'test_queries.c', 'test_recovery.c', 'test_walkable.c',
  'test_any_match.c', 'test_outage.c', 'test_reset.c',
  dependencies: support_dep,
  # So that a test can count the library's allocations.
  link_args: ['-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc'])
test('host', host_tests, env: test_env, depends: support_programs, timeout: 300)

test('isolation',
  executable('test_isolation', 'game.c', 'test_isolation.c', dependencies: support_dep,
    link_args: ['-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc']),
  env: test_env, depends: support_programs, timeout: 300)
