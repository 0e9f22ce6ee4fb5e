-- A module that works on every tick, and makes up for the time that it was unloaded.

local Boiloff = part_module {
  doc = "Loses a share of a tank each hour, unless it has the power to cool it.",
  fields = {
    resource = { type = "resource", default = "LiquidFuel" },
    rate = { default = 0.05, min = 0, max = 100, units = "%/h" },
    power = { default = 0.1, min = 0, units = "ElectricCharge/s" },
    cooling = { default = true, persistent = true, tweakable = true, label = "Cooling" },
    lost = { default = 0, persistent = true, label = "Boiled off" },
  },
}

function Boiloff:get_info()
  return ("Loses %g%% an hour. Cooling takes %g ElectricCharge a second."):format(self.rate, self.power)
end

function Boiloff:on_start(state)
  if state.away > 0 then self:fixed_update(state.away) end
end

function Boiloff:fixed_update(dt)
  local tank = self.part:tank(self.resource)
  if not tank or self.vessel.in_editor then return end
  local warm = dt
  if self.cooling then
    local wanted = self.power * dt
    local got = self.part:request("ElectricCharge", wanted)
    if got == wanted then return end
    warm = dt * (1 - got / wanted)
  end
  local loss = tank.amount * (1 - (1 - self.rate / 360000) ^ warm)
  tank.amount, self.lost = tank.amount - loss, self.lost + loss
end

Boiloff:event("ToggleCooling", { label = "Toggle cooling" }, function(self) self.cooling = not self.cooling end)

Boiloff:action("CoolingAction", { label = "Cooling" }, function(self, on) self.cooling = on end)

return Boiloff
