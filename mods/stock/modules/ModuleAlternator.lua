local rates = require("rates")

local Alternator = part_module {
  doc = "Makes resources in step with one of its part's engines.",
  fields = {
    engineName = { default = "", doc = "That engine's `engineID`. Without it, the first engine." },
    resources = rates.nodes("RESOURCE"),
    output = {
      doc = "The share of its rates that it makes now.",
      get = function(self) return self.making and self.making.pace or 0.0 end,
    },
  },
}

function Alternator:get_info()
  return rates.describe("Makes", rates.inputs(self.resources))
end

-- Every engine has its process by this phase.
function Alternator:start()
  local engine = self.engineName ~= "" and self.part:module(self.engineName) or self.part:module("ModuleEngines")
  local burn = engine and engine.run_status == "running" and engine.burn
  if burn then self.making = self.part:process { outputs = rates.outputs(self.resources), follows = burn } end
end

return Alternator
