# Tests include these as "integration/support/NAME.h".
support_lib = static_library('support', 'comma_locale.c', 'daemon.c', 'process.c', 'scratch.c',
  dependencies: test_dep)
support_dep = declare_dependency(link_with: support_lib, dependencies: test_dep)
# For a test's `depends`.
support_programs = is_disabler(perceptd) ? [percept] : [perceptd, percept]
