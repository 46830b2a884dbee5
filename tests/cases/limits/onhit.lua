project "Small limits" {
  limits = {
    messages = 100,
    chain_depth = 3,
    units = 200,
    instances = 300,
    rule_instructions = 5000,
    rule_bytes = 20000,
  },
}
