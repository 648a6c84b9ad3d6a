test('yaml', executable('test_yaml', 'document_test.c', 'items_test.c', dependencies: test_dep),
  env: test_env, timeout: 120)
