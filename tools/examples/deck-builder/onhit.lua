project "Wolf Road" { description = "A turn-based deck-builder." }
