local Clamp = part_module {
  doc = "Holds the vessel until its stage fires. It stands on the ground, so it adds no mass.",
}

function Clamp:on_start()
  self.part:set_mass_modifier(-self.part.base_mass)
  self.part:separate_on_stage()
end

Clamp:event("Release", { scene = "flight" }, function(self) self.part:separate() end)
Clamp:action("ReleaseClamp", { label = "Release" }, Clamp.Release)

return Clamp
