return part_module {
  doc = "An engine. The game's differs from ModuleEngines only in its effects.",
  extends = "ModuleEngines",
}
