local Radiator = part_module {
  doc = "Runs its part's ModuleActiveRadiator while it is fully out.",
  extends = "ModuleDeployablePart",
}

function Radiator:deployed(out)
  for _, cooler in ipairs(self.part:modules("ModuleActiveRadiator")) do cooler.IsCooling = out end
end

return Radiator
