subdir('bench')
subdir('cli')
subdir('sim')
subdir('workbench')
