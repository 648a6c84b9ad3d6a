test('viewer parts',
  executable('test_viewer', 'test_parts.c', 'test_stall.c', '../../unit/host_link/raw.c',
    dependencies: support_dep),
  env: test_env, depends: support_programs, timeout: 180)

# Debian's selenium is for Debian's Python.
viewer_python = find_program('/usr/bin/python3', 'python3')
foreach part : ['site', 'monitor', 'browser']
  test('viewer ' + part, viewer_python, args: ['-B', files('test_@0@.py'.format(part))],
    env: test_env, depends: support_programs, timeout: 300)
endforeach
