item "Puppet" {
  description = "Makes no choices of its own, so that a scenario can make them.",
  inherit = false,
  ai = { every = 3600 },
}
