fuzz_targets = [
  'definitions',
  'packets',
  'recordings',
  'saves',
  'shards',
  'sheets',
  'unreal_tags',
  'workbench',
]

fuzz_sources = ['support.c', 'targets.c']
fuzz_list = ''
foreach name : fuzz_targets
  fuzz_sources += name + '.c'
  fuzz_list += ' X(@0@)'.format(name)
endforeach

fuzz_dependencies = [command_dependencies, dependency('check'), dependency('libxxhash')]
fuzz_libraries = [
  static_library(
    'fuzz-targets',
    fuzz_sources,
    c_args: ['-DFUZZ_TARGETS=' + fuzz_list, '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root())],
    dependencies: fuzz_dependencies,
  ),
  random_fights,
  # From an archive the linker takes only what is called, and so not the command's main().
  static_library('command-parts', objects: onhit_command.extract_all_objects(recursive: false)),
]

fuzz_replay = executable('test-fuzz', 'replay.c', link_with: fuzz_libraries, dependencies: fuzz_dependencies)
test('fuzz', fuzz_replay, suite: 'fuzz', timeout: 600)

if cc.get_id() == 'clang'
  executable(
    'fuzzer',
    'fuzzer.c',
    'tokens.c',
    link_args: '-fsanitize=fuzzer',
    link_with: fuzz_libraries,
    dependencies: fuzz_dependencies,
    build_by_default: false,
  )
endif
