public_include = include_directories('include')
library_sources = []
subdir('src/host')
subdir('src/client')

library_args = []
library_needs = [enet_dep, protobuf_dep, sodium_dep, math_dep]
if host_machine.system() == 'windows'
  library_args += '-DPERCEPT_BUILDING_DLL'
  library_needs += cc.find_library('ws2_32')
endif

# All that libpercept and libpercept-local share. Each adds its own percept_local_transport.
library_core = static_library('percept_core', library_sources, c_args: library_args,
  include_directories: public_include, dependencies: [proto_dep, library_needs],
  gnu_symbol_visibility: 'hidden', pic: true)

# For our own tools and tests, which also call what the public headers leave out.
library_code = static_library('percept_code', 'src/host/no_local.c', c_args: library_args,
  objects: library_core.extract_all_objects(recursive: false),
  include_directories: public_include, dependencies: [proto_dep, library_needs],
  gnu_symbol_visibility: 'hidden', pic: true)
percept_dep = declare_dependency(link_with: library_code,
  include_directories: public_include, dependencies: [proto_dep, library_needs])

is_elf = host_machine.system() not in ['windows', 'cygwin', 'darwin']
version_script = meson.current_source_dir() / 'libpercept.map'
# The soname's number changes only if a program built against an earlier release would break.
shared_percept = shared_library('percept', link_whole: [library_code, proto_lib],
  dependencies: library_needs, version: meson.project_version(), soversion: '1',
  link_args: is_elf ? ['-Wl,--version-script=' + version_script] : [],
  link_depends: version_script, install: not meson.is_subproject())

# Hidden symbols still clash in a static link, so join the objects and make those local.
objcopy = find_program('objcopy', required: false)
if is_elf and objcopy.found() and not get_option('b_lto')
  joined = custom_target('joined', input: [library_code, proto_lib], output: 'joined.o',
    command: [cc.cmd_array(), '-r', '-nostdlib', '-o', '@OUTPUT@',
      cc.get_supported_link_arguments('-Wl,--force-group-allocation'),
      '-Wl,--whole-archive', '@INPUT@', '-Wl,--no-whole-archive'])
  sealed = custom_target('sealed', input: joined, output: 'percept.o',
    command: [objcopy, '--localize-hidden', '--wildcard', '--keep-global-symbol=percept_*',
      '@INPUT@', '@OUTPUT@'])
  static_percept = static_library('percept', sealed, link_language: 'c',
    dependencies: library_needs, pic: true, install: not meson.is_subproject())
else
  static_percept = static_library('percept', link_whole: [library_code, proto_lib],
    dependencies: library_needs, pic: true, install: not meson.is_subproject())
endif

# What a game sees. As a subproject it links statically, so there is nothing more to install.
public_dep = declare_dependency(link_with: static_percept, include_directories: public_include)
meson.override_dependency('percept', public_dep)

if not meson.is_subproject()
  install_headers('include/percept/client.h', 'include/percept/common.h', 'include/percept/host.h',
    subdir: 'percept')
  import('pkgconfig').generate(shared_percept, name: 'percept', libraries_private: library_needs,
    description: 'Host and client APIs of the Percept perception server')
  subdir('examples')
endif
