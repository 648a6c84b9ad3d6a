stage_lib = static_library('stage', 'raw.c', 'stage.c', dependencies: support_dep)
test('clients',
  executable('test_clients', 'test_access.c', 'test_commands.c', 'test_life.c',
    'test_limits.c', 'test_loss.c',
    'test_names.c', 'test_summaries.c',
    link_with: stage_lib, link_args: '-Wl,--wrap=getaddrinfo', dependencies: support_dep),
  args: '--jobs=4', env: test_env, depends: support_programs, timeout: 600)
benchmark('soak', executable('soak', 'soak.c', link_with: stage_lib, dependencies: support_dep),
  env: test_env, depends: support_programs, timeout: 0)
