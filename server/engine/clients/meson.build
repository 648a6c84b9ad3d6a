engine_sources += files(
  'client_set.c', 'client_world.c', 'delivery.c', 'grant_store.c', 'grant_table.c', 
  'light_gem.c',
  'limits.c', 'messages.c', 'quantize.c', 'recipients.c', 'token_bucket.c', 'verbs.c')
engine_sources += custom_target('grant_store.pb-c', input: 'grant_store.proto',
  output: ['grant_store.pb-c.c', 'grant_store.pb-c.h'],
  command: [protoc, '--proto_path=@CURRENT_SOURCE_DIR@', '--c_out=@OUTDIR@', '@INPUT@'])
