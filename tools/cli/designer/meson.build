template_files = files(
  'template/.luarc.json',
  'template/.vscode/extensions.json',
  'template/.vscode/tasks.json',
  'template/abilities/slash.lua',
  'template/items/whetstone.lua',
  'template/onhit.lua',
  'template/scripts/combat.lua',
  'template/scripts/encounters.lua',
  'template/scripts/units.lua',
  'template/tests/combat.lua',
)

command_sources += custom_target(
  input: template_files,
  output: 'template.c',
  command: [find_program('python3'), files('embed.py'), '@OUTPUT@', meson.current_source_dir() / 'template', '@INPUT@'],
)
command_sources += files('describe.c', 'new.c', 'printouts.c', 'surveys.c', 'types.c')
command_dependencies += declare_dependency(include_directories: '.')
