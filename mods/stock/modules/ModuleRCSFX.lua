return part_module {
  doc = "A thruster. The game's differs from ModuleRCS only in its effects.",
  extends = "ModuleRCS",
}
