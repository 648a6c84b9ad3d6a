system_needs = is_windows ? [] : [dependency('threads')]
system_lib = static_library('system', 'file_reading.c', 'job_thread.c', 'pool.c',
  is_windows ? 'thread_windows.c' : 'thread_posix.c',
  dependencies: [sim_dep, proto_dep, system_needs], gnu_symbol_visibility: 'hidden', pic: true)
system_dep = declare_dependency(link_with: system_lib,
  dependencies: [sim_dep, proto_dep, system_needs])

# What perceptd and percept each add to their main.c.
program_sources = files('console.c')
if is_windows and builds_programs
  program_sources += import('windows').compile_resources('program.rc',
    depend_files: 'program.manifest', include_directories: include_directories('.'))
endif
