project('percept', 'c',
  version: '1.1.0',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=release'])

cc = meson.get_compiler('c')
# The simulation must give the same bits everywhere, so nothing may fuse a multiply and an add.
add_project_arguments(
  '-D_GNU_SOURCE', '-DPERCEPT_RELEASE="@0@"'.format(meson.project_version()),
  '-ffp-contract=off', '-fno-math-errno', '-Wshadow', '-Wvla', '-Wstrict-prototypes',
  '-Wmissing-prototypes', '-Wno-missing-field-initializers',
  language: 'c')
if get_option('assertions')
  add_project_arguments('-DPERCEPT_ASSERTIONS', language: 'c')
endif

is_windows = host_machine.system() == 'windows'
if is_windows
  # Nothing of the compiler's own may be needed beside a program or a library.
  add_project_link_arguments('-static', language: 'c')
  # GCC does not align the Windows stack to 32 bytes, yet spills AVX2 registers as if it did.
  if cc.get_id() == 'gcc' and host_machine.cpu_family() == 'x86_64'
    add_project_arguments('-Wa,-muse-unaligned-vector-move', language: 'c')
  endif
endif

root_include = include_directories('.')
enet_dep = dependency('libenet')
protobuf_dep = dependency('libprotobuf-c')
sodium_dep = dependency('libsodium')
math_dep = cc.find_library('m', required: false)
protoc = find_program('protoc')
# protoc runs this for --c_out, and fails obscurely without it.
find_program('protoc-gen-c')

builds_programs = get_option('programs') and not meson.is_subproject()
builds_engine = builds_programs or get_option('local') or get_option('godot') != ''
if builds_programs
  uv_dep = dependency('libuv')
  yaml_dep = dependency('yaml-0.1')
  json_dep = dependency('jansson')
  http_dep = dependency('libmicrohttpd')
  threads_dep = dependency('threads')
endif

subdir('proto')
if builds_engine
  subdir('server')
endif
subdir('client_lib')
if get_option('godot') != ''
  subdir('tools/godot')
  subdir('client_lib/bindings/godot')
endif
if builds_programs
  subdir('tools')
  subdir('deploy')
  criterion_dep = dependency('criterion', required: get_option('tests'))
  if criterion_dep.found()
    subdir('tests')
  endif
endif
