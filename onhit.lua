project "Sample game" {}
