test('search', executable('test_search', 'test_search.c', '../sound/site.c', '../sim/stage.c',
    '../geometry/fixtures.c', dependencies: test_dep),
  env: test_env, timeout: 300)
