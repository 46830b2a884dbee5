maths = executable(
  'test-maths',
  'maths.c',
  '../../engine/core/angles.c',
  '../../engine/core/exponentials.c',
  include_directories: [include_directories('../../engine'), public_headers],
  dependencies: [dependency('check'), dependency('libxxhash'), libm],
)
test('maths', maths, suite: 'determinism', timeout: 300)

in_locale = executable('in-locale', 'in_locale.c', dependencies: onhit_dep)
test(
  'surroundings',
  find_program('python3'),
  args: ['-B', files('test_surroundings.py'), shared_libraries['onhit'], in_locale],
  suite: 'determinism',
  timeout: 300,
)
