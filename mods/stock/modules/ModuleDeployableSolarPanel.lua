local Panel = part_module {
  doc = "Makes power in proportion to the sunlight, while it is fully out.",
  extends = "ModuleDeployablePart",
  fields = {
    resourceName = { type = "resource", default = "ElectricCharge" },
    chargeRate = { default = 24.4, min = 0, units = "/s", doc = "In the sunlight of home." },
    efficiencyMult = {
      default = 1, min = 0, persistent = true,
      on_change = function(self)
        if self.charging then self.charging.level = self.efficiencyMult end
      end,
    },
    flowRate = {
      units = "/s",
      get = function(self) return self.charging and self.charging.pace * self.chargeRate or 0.0 end,
    },
  },
}

function Panel:get_info()
  return string.format("Makes %g %s a second in full sunlight.", self.chargeRate, self.resourceName)
end

function Panel:on_start(state)
  self.charging = self.part:process {
    outputs = { [self.resourceName] = { rate = self.chargeRate, dump = true } },
    level = self.efficiencyMult,
    by_sunlight = true,
  }
  Panel.super.on_start(self, state)
end

function Panel:deployed(out)
  self.charging.running = out
end

return Panel
