local numbers = require "lib.numbers"

item "Ring" { ModifyOutgoingDamage = hit:scale(numbers.ring) }
