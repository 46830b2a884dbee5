c_test_dependencies = [onhit_dep, dependency('check'), dependency('libxxhash'), libm]

properties = executable(
  'test-properties',
  'properties/calls.c',
  'properties/grammar.c',
  'properties/invariants.c',
  'properties/properties.c',
  'properties/transcript.c',
  c_args: '-DGRAMMAR_FILE="@0@"'.format(meson.current_source_dir() / 'properties' / 'rules.grammar'),
  dependencies: c_test_dependencies,
)
test('properties', properties, suite: 'c', timeout: 600)
