-- Every .lua file under scripts/, abilities/ and items/ belongs to this project.
project "My game" {}
