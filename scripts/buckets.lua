-- Of the bonuses in one bucket, only the highest counts. Bonuses in no bucket all multiply.
bucket "Empower" { description = "Buffs to weapon damage.", keep = "highest" }
bucket "Surge" { description = "Buffs to the weapon damage of one element.", keep = "highest" }
bucket "Weaken" { description = "Debuffs that raise the damage taken from every source.", keep = "highest" }
