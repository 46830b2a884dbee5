patterns = executable(
  'test-patterns',
  'patterns.c',
  '../../engine/lua/patterns.c',
  include_directories: [include_directories('../../engine'), public_headers],
  dependencies: [dependency('check'), dependency('libxxhash'), dependency('lua5.4', 'lua-5.4', 'lua54')],
)
test('patterns', patterns, suite: 'runaways', timeout: 300)
test('runaways', find_program('python3'), args: ['-B', files('play.py'), onhit_command], suite: 'runaways', timeout: 600)
