-- Nothing requires this file, and it is in none of the three folders, so it is never loaded.
item "Unused" {}
