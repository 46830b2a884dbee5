subdir('cli')
