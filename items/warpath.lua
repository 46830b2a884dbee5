item "Warpath" {
  description = "A hand cannon that comes with Rampage and Kill Clip.",
  extends = "HandCannon",
  items = { WeakSpots = 1, Rampage = 1, KillClip = 1 },
}
