is_windows = host_machine.system() == 'windows'
system_needs = is_windows ? [] : [dependency('threads')]
system_lib = static_library('system', 'file_reading.c', 'job_thread.c', 'pool.c',
  is_windows ? 'thread_windows.c' : 'thread_posix.c',
  dependencies: [sim_dep, system_needs], gnu_symbol_visibility: 'hidden', pic: true)
system_dep = declare_dependency(link_with: system_lib, dependencies: [sim_dep, system_needs])
