# Each is NAME.c here, and may have seeds in corpus/NAME/. run.sh builds and runs them.
fuzzers = [
  'cooked', 'gltf', 'obj', 'rays', 'recording',
  'checkpoint',
  'host_responses',
  'host_link',
  'yaml',
  'client_packets',
]

foreach name : fuzzers
  if get_option('fuzz')
    executable('fuzz_' + name, name + '.c', dependencies: tools_dep,
      link_args: '-fsanitize=fuzzer', c_args: '-Wno-missing-prototypes')
  else
    # Compiled in every build, so that a change of interface shows at once.
    static_library('fuzz_' + name, name + '.c', dependencies: tools_dep,
      c_args: '-Wno-missing-prototypes')
  endif
endforeach
