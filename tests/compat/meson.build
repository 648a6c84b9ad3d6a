foreach release : ['1.0.0', '1.1.0']
  # Built against that release's headers, and run with today's shared library.
  program = executable('program-' + release, release / 'program.c',
    include_directories: release / 'include', link_with: shared_percept)
  test('compat ' + release, shipping_python, args: ['-B', files('test_compat.py'), release],
    env: test_env, depends: [program, perceptd, percept], timeout: 600)
endforeach
