test('scenarios', executable('test_scenarios', 'play_test.c', 'bad_file_test.c', 'design_test.c',
    dependencies: support_dep),
  env: test_env, depends: support_programs, timeout: 600)
test('tutorial', find_program('python3'), args: ['-B', files('test_tutorial.py')], env: test_env,
  depends: support_programs, timeout: 600)
