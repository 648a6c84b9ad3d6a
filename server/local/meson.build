local_lib = static_library('local',
  'inspectors.c', 'lent_jobs.c', 'options.c', 'players.c', 'services.c', 'transport.c',
  'world.c',
  include_directories: include_directories('../../client_lib/include'),
  dependencies: [engine_dep, system_dep], gnu_symbol_visibility: 'hidden', pic: true)
# What libpercept-local holds beyond libpercept.
local_parts = [local_lib, engine_lib, system_lib, sim_lib]
