server_include = include_directories('.')

sim_sources = []
subdir('base')
subdir('sim')
# Hidden functions can also be inlined in their own files, which exported ones cannot.
sim_lib = static_library('sim', sim_sources, include_directories: server_include,
  dependencies: math_dep, gnu_symbol_visibility: 'hidden', pic: true)
sim_dep = declare_dependency(link_with: sim_lib, include_directories: server_include,
  dependencies: math_dep)

subdir('system')

subdir('engine')
engine_lib = static_library('engine', engine_sources, dependencies: [sim_dep, proto_dep],
  gnu_symbol_visibility: 'hidden', pic: true)
engine_dep = declare_dependency(link_with: engine_lib, sources: recording_wire[1],
  dependencies: [sim_dep, proto_dep])

subdir('local')
if not builds_programs
  subdir_done()
endif

# Everything round the engine. `percept` and the tests link the parts that they need.
server_sources = []
subdir('files/text')
subdir('files/yaml')
subdir('files/level')
subdir('files/recording')
subdir('net/host_link')
subdir('net/client_link')
subdir('net/http')
subdir('daemon/config')
subdir('daemon')
server_needs = [engine_dep, system_dep, uv_dep, enet_dep, yaml_dep, json_dep, http_dep, threads_dep]
server_lib = static_library('server', server_sources, dependencies: server_needs)
server_dep = declare_dependency(link_with: server_lib, dependencies: server_needs)

perceptd = executable('perceptd', 'main.c', program_sources, dependencies: server_dep,
  install: true)
