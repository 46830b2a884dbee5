save_tests = executable(
  'test-saves',
  'fixtures.c',
  'forgeries.c',
  'main.c',
  'old_states.c',
  'random.c',
  'recordings.c',
  'saves.c',
  'scenarios.c',
  'support.c',
  'tour.c',
  c_args: [
    '-DFIXTURES="@0@"'.format(meson.current_source_dir() / 'fixtures'),
  ],
  link_with: random_fights,
  dependencies: c_test_dependencies,
)
test('saves', save_tests, suite: 'saves', timeout: 600)

test(
  'replay',
  find_program('python3'),
  args: ['-B', files('test_replay.py'), onhit_command],
  suite: 'saves',
  timeout: 300,
)
