project "Determinism" {}
