server_include = include_directories('.')

sim_sources = []
subdir('base')
subdir('sim')
# Without this, a function that other files may call is never inlined in its own.
sim_args = get_option('optimization') in ['2', '3'] ? cc.get_supported_arguments(
  '-fno-semantic-interposition') : []
sim_lib = static_library('sim', sim_sources, include_directories: server_include, c_args: sim_args,
  dependencies: math_dep)
sim_dep = declare_dependency(link_with: sim_lib, include_directories: server_include,
  dependencies: math_dep)

subdir('system')

# Everything round the simulation. `percept` and the tests link the parts that they need.
subdir('engine')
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
server_needs = [system_dep, proto_dep, uv_dep, enet_dep, yaml_dep, json_dep, http_dep, threads_dep]
server_lib = static_library('server', engine_sources, server_sources,
  dependencies: server_needs)
server_dep = declare_dependency(link_with: server_lib, dependencies: server_needs)

perceptd = executable('perceptd', 'main.c', dependencies: server_dep, install: true)
