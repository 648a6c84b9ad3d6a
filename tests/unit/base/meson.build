test('base', executable('test_base', 'test_base.c', dependencies: test_dep), env: test_env)
