project "Proving ground" {}
