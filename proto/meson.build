# The wire schema, and the code that both ends share.
proto_sources = files('heap.c', 'portable.c')
proto_headers = []
subdir('host_link')
subdir('client_link')
proto_lib = static_library('proto', proto_sources, proto_headers,
  include_directories: root_include, dependencies: [protobuf_dep, sodium_dep, math_dep],
  gnu_symbol_visibility: 'hidden', pic: true)
proto_dep = declare_dependency(link_with: proto_lib, sources: proto_headers,
  include_directories: root_include, dependencies: [protobuf_dep, sodium_dep, math_dep])
