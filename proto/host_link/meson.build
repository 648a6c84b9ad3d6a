host_link_schema = custom_target('host_link_schema',
  input: 'host_link.proto', output: ['host_link.pb-c.c', 'host_link.pb-c.h'],
  command: [protoc, '--proto_path', meson.current_source_dir(), '--c_out', '@OUTDIR@',
    meson.current_source_dir() / 'host_link.proto'])
proto_sources += [host_link_schema[0], files('address.c', 'framing.c', 'keys.c')]
proto_headers += host_link_schema[1]
