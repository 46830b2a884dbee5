project "Layout" {}
