subdir('bench')
subdir('cli')
subdir('sim')
