local DEPLOYED = "st_flight_deployed"

local Fairing = part_module {
  doc = "Sheds the mass and the cost of its panels when its stage fires.",
  fields = {
    panelMass = { type = "number", min = 0, units = "t", doc = "Without it, a craft's `modMass` stands for them." },
    fsm = { default = "st_idle", persistent = true, visible = false },
  },
}

local function deploy(self)
  self.fsm = DEPLOYED
  self.part:set_mass_modifier(0)
  self.part:set_cost_modifier(0)
end

function Fairing:on_start()
  if self.fsm == DEPLOYED then return deploy(self) end
  if self.panelMass then self.part:set_mass_modifier(self.panelMass) end
  self.part:shed_on_stage()
end

Fairing.on_active = deploy
Fairing:event("DeployFairing", { label = "Deploy", scene = "flight" }, deploy)
Fairing:action("DeployFairingAction", { label = "Deploy" }, deploy)

return Fairing
