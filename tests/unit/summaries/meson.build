test('summaries', executable('test_summaries', 'test_views.c', dependencies: test_dep),
  env: test_env, timeout: 300)
