item "BackupMagazine" {
  description = "One more charge of your Secondary skill per stack.",
  modifiers = { { "SecondaryCharges", add = self.stacks } },
}
