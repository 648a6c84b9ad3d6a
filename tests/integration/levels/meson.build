test('levels', executable('test_levels', 'test_bake.c', 'test_commands.c', 'test_size.c', 'test_surfaces.c',
    '../../unit/import/checks.c', dependencies: support_dep),
  env: test_env, depends: support_programs, timeout: 600)
