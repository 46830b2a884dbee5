project "Arena" {}
