client_link_wire = custom_target('client_link_wire',
  input: 'client_link.proto', output: ['client_link.pb-c.c', 'client_link.pb-c.h'],
  command: [protoc, '--proto_path=@CURRENT_SOURCE_DIR@', '--c_out=@OUTDIR@', '@INPUT@'])
proto_sources += [client_link_wire[0], files('packet.c', 'record.c', 'token.c')]
proto_headers += client_link_wire[1]
