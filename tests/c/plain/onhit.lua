project "Plain" {}
