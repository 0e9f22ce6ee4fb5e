local Scrubber = part_module {
  doc = "Wins Oxygen back from CarbonDioxide.",
  fields = {
    rate = { default = 0.004, min = 0, units = "/s" },
    recovery = { default = 0.8, min = 0, max = 1 },
    power = { default = 0.01, min = 0, units = "ElectricCharge/s" },
    active = {
      default = true, label = "Scrubber", persistent = true, tweakable = true,
      on_change = function(self) self.scrub.running = self.active end,
    },
  },
}

function Scrubber:on_start()
  self.scrub = self.part:process {
    inputs = { CarbonDioxide = self.rate, ElectricCharge = self.power },
    outputs = { Oxygen = self.rate * self.recovery },
    running = self.active,
  }
end

return Scrubber
