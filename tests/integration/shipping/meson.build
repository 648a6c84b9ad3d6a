shipping_python = find_program('/usr/bin/python3', 'python3')
test('layers', shipping_python, args: files('test_layers.py'))
if not get_option('b_lto')
  test('calls', shipping_python, args: [files('test_calls.py'), meson.project_build_root()],
    depends: [perceptd, shared_percept])
endif

shipping_programs = [perceptd, percept, examples, shared_percept, static_percept, manual_pages,
  shared_libraries['percept-local'], static_libraries['percept-local']]
shipping_tests = {
  'demo': [files('test_examples.py'), 'Demo'],
  'examples': [files('test_examples.py'), 'Examples', 'Recovery'],
  'service': [files('test_install.py'), 'Service'],
}

# These load the library into programs that are not built with the sanitizer.
if get_option('b_sanitize') == 'none'
  shipping_tests += {
    'install': [files('test_install.py'), 'Installed'],
    'library_alone': [files('test_install.py'), 'BuiltAlone'],
  }
  mcs = find_program('mcs', required: get_option('tests').enabled())
  if mcs.found()
    foreach name, symbols : {'BindingTest': [], 'LocalBindingTest': ['-define:PERCEPT_LOCAL']}
      shipping_programs += custom_target(name, output: name + '.exe',
        input: ['BindingTest.cs', '../../../client_lib/bindings/csharp/Percept.cs'],
        command: [mcs, '-warnaserror', '-langversion:6', symbols, '-out:@OUTPUT@', '@INPUT@'])
    endforeach
    shipping_tests += {'csharp': [files('test_csharp.py'), 'Binding']}
  endif
endif

foreach name, arguments : shipping_tests
  test(name, shipping_python, args: ['-B', arguments], env: test_env, timeout: 600,
    depends: shipping_programs)
endforeach
