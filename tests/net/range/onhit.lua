project "Range" {}
