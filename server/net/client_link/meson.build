server_sources += files(
  'audience.c', 'client_link.c', 'connection.c', 'delivery.c', 'limits.c', 'mail.c', 'mailbox.c',
  'port.c', 'quantize.c', 'recipients.c', 'roster.c', 'roster_store.c', 'verbs.c')
server_sources += custom_target('roster.pb-c', input: 'roster.proto',
  output: ['roster.pb-c.c', 'roster.pb-c.h'],
  command: [protoc, '--proto_path=@CURRENT_SOURCE_DIR@', '--c_out=@OUTDIR@', '@INPUT@'])
