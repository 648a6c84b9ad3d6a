# Criterion lets leaks and undefined behaviour pass unless the sanitizers abort.
test_env = environment({
  'ASAN_OPTIONS': 'abort_on_error=1',
  'UBSAN_OPTIONS': 'halt_on_error=1:abort_on_error=1:print_stacktrace=1',
  'PERCEPTD': meson.project_build_root() / 'server/perceptd',
  'PERCEPT': meson.project_build_root() / 'tools/percept',
  'PERCEPT_SOURCE': meson.project_source_root(),
  'PERCEPT_BUILD': meson.project_build_root(),
})
tests_include = include_directories('.')
test_dep = declare_dependency(include_directories: tests_include,
  dependencies: [criterion_dep, tools_dep])

foreach folder : [
  'integration/support',
  'unit/base', 'unit/geometry', 'unit/sim', 'unit/sound', 'unit/search',
  'unit/summaries', 'unit/import', 'unit/yaml',
  'unit/host_link', 'unit/client_link',
  'scenarios',
  'integration/host', 'integration/coverage',
  'integration/clients', 'integration/levels', 'integration/replay',
  'integration/local', 'integration/config', 'integration/viewer', 'integration/shipping',
  'compat', 'fuzz',
]
  subdir(folder)
endforeach
