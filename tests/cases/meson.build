test('manual', find_program('python3'), args: ['-B', files('test_manual.py'), onhit_command], timeout: 300)
test('deck-builder', onhit_command, args: ['test', meson.project_source_root() / 'tools/examples/deck-builder'])
test(
  'deck-builder-fights',
  onhit_command,
  args: ['sim', 'Ambush', '--runs', '20', '--project', meson.project_source_root() / 'tools/examples/deck-builder'],
)
