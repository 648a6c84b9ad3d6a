geometry_tests = files('fixtures.c', 'test_level.c', 'test_materials.c', 'test_oracle.c',
  'test_seams.c')
test('geometry', executable('test_geometry', geometry_tests, dependencies: test_dep),
  env: test_env, timeout: 300)
