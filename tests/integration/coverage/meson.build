if has_recast
  test('coverage', executable('test_coverage', 'test_coverage.c', dependencies: support_dep),
    env: test_env, depends: support_programs, timeout: 300)
endif
