c_test_dependencies = [onhit_dep, dependency('check'), dependency('libxxhash'), libm]

# The tests of saves play these too.
random_fights = static_library(
  'random-fights',
  'properties/calls.c',
  'properties/grammar.c',
  'properties/invariants.c',
  'properties/runner.c',
  'properties/soundness.c',
  'properties/transcript.c',
  'properties/witnesses.c',
  c_args: '-DGRAMMAR_FILE="@0@"'.format(meson.current_source_dir() / 'properties' / 'rules.grammar'),
  dependencies: [onhit_dep.partial_dependency(includes: true), dependency('check'), dependency('libxxhash')],
)
properties = executable(
  'test-properties',
  'properties/play.c',
  'properties/properties.c',
  'properties/starving.c',
  include_directories: include_directories('../../engine'),
  link_with: random_fights,
  dependencies: c_test_dependencies,
)
test('properties', properties, suite: 'c', timeout: 600)

api_arguments = [
  '-DARENA_FOLDER="@0@"'.format(meson.current_source_dir() / 'arena'),
  '-DPROJECT_VERSION="@0@"'.format(meson.project_version()),
]
# The tests of multiplayer run on it too.
api_runner = static_library(
  'api-runner',
  'api/main.c',
  'api/support.c',
  c_args: api_arguments,
  dependencies: c_test_dependencies,
)
api = executable(
  'test-api',
  'api/arguments.c',
  'api/ceilings.c',
  'api/contests.c',
  'api/crowds.c',
  'api/events.c',
  'api/functions.c',
  'api/hosts.c',
  'api/inline_reads.c',
  'api/instances.c',
  'api/loading.c',
  'api/memory.c',
  'api/reloads.c',
  'api/scarcity.c',
  'api/scenario_files.c',
  'api/short_ways.c',
  'api/space.c',
  'api/units.c',
  'api/variety.c',
  c_args: api_arguments,
  link_whole: api_runner,
  dependencies: [c_test_dependencies, dependency('threads')],
)
test('api', api, suite: 'c', timeout: 600)

example_tool = [find_program('python3'), files('example.py')]
example_page = files('../../docs/c-api.md')
example_source = custom_target(
  input: example_page,
  output: 'example.c',
  command: [example_tool, 'extract', '@INPUT@'],
  capture: true,
)
example = executable('example', example_source, dependencies: onhit_dep)
test('example', example_tool[0], args: [example_tool[1], 'check', example_page, example], suite: 'c')
