project(
  'onhit',
  'c',
  version: '0.1.0',
  meson_version: '>=1.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=3', 'b_lto=true', 'default_library=both'],
)

cc = meson.get_compiler('c')
libm = cc.find_library('m', required: false)

# Fused multiply-adds round differently, which would break replay between machines.
add_project_arguments('-D_XOPEN_SOURCE=700', '-ffp-contract=off', language: 'c')
add_project_arguments(
  cc.get_supported_arguments(
    '-fno-math-errno',
    '-fno-semantic-interposition',
    # GCC clears and copies small structs with `rep`, which takes longer to start than the whole job.
    '-mmemset-strategy=vector_loop:512:noalign,libcall:-1:noalign',
    '-mmemcpy-strategy=vector_loop:512:noalign,libcall:-1:noalign',
    # Otherwise an edit anywhere moves the hot paths, and their times by up to 15%.
    '-falign-functions=64',
    '-Wshadow',
    '-Wconversion',
    '-Wno-sign-conversion',
    '-Wno-missing-field-initializers',
    '-Wstrict-prototypes',
    '-Wmissing-prototypes',
  ),
  language: 'c',
)

with_tools = get_option('tools').disable_auto_if(meson.is_subproject()).allowed()
with_tests = get_option('tests').disable_auto_if(meson.is_subproject()).require(
  with_tools,
  error_message: 'the tests need the tools',
).allowed()

subdir('engine')

# The programs are declared here, so that they land at the top of the build folder.
if with_tools
  subdir('tools')
  onhit_command = executable('onhit', command_sources, dependencies: command_dependencies, install: true)
  install_subdir('docs', install_dir: get_option('datadir') / 'doc/onhit', strip_directory: true)
  if meson.can_run_host_binaries()
    custom_target(
      output: 'onhit.1',
      command: [find_program('python3'), files('tools/cli/man_page.py'), onhit_command],
      capture: true,
      install: true,
      install_dir: get_option('mandir') / 'man1',
    )
  endif
endif

if with_tests
  onhit_bench = executable(
    'onhit-bench',
    bench_sources,
    c_args: bench_arguments,
    link_with: duellist,
    dependencies: [onhit_net_objects_dep, dependency('jansson'), dependency('libuv'), libm],
  )
  # tests/install builds it against the installed library. Here it meets our warnings and linters.
  executable('game-loop', 'tools/examples/game_loop.c', dependencies: [onhit_dep, libm])
  subdir('tests')
endif
