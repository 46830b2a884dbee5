local numbers = require "lib.numbers"

ability "Jab" { steps = { self.target:damage(numbers.jab) } }
