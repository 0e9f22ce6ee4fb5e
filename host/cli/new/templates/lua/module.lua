-- The file's name is the module's: a part asks for it with `MODULE { name = __Name__Heater }`.

local Heater = part_module {
  doc = "Turns ElectricCharge into warmth.",
  fields = {
    -- The designer's value, from the part's config.
    power = { default = 1, min = 0, units = "ElectricCharge/s" },
    -- The player's, and the module's own. A save keeps both.
    on = { default = true, persistent = true, tweakable = true, label = "Heater" },
    temperature = { default = 250, persistent = true, units = "K", label = "Temperature" },
  },
}

function Heater:fixed_update(dt)
  if not self.on then return end
  local charge = self.part:request("ElectricCharge", self.power * dt)
  self.temperature = self.temperature + charge / 2
end

Heater:event("Toggle", function(self) self.on = not self.on end)

return Heater
