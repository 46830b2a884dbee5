pool "Health" { max = 100 }
unit "Hero" { abilities = { "Jab" }, items = { Ring = 1 } }
