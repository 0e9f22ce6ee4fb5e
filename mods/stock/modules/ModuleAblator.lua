local controls = require("controls")

local Ablator = part_module {
  doc = "Burns its part's ablator away while it is hot.",
  fields = {
    ablativeResource = { default = "", doc = "What it loses." },
    lossConst = { default = 0.1, min = 0, units = "/s" },
    lossExp = { default = -7500, units = "K" },
    ablationTempThresh = { default = 500, units = "K" },
    skinTemperature = controls.setting(300, {
      min = 0, units = "K", label = "Skin temperature", doc = "There is no heat model, so this is an input.",
    }),
  },
}

function Ablator:on_start()
  controls.start(self)
end

function Ablator:refresh()
  if self.loss then self.loss:remove() end
  self.loss = nil
  local kelvin = self.skinTemperature
  local is_hot = kelvin > math.max(self.ablationTempThresh, 0) and self.lossExp < 0 and self.ablativeResource ~= ""
  local tank = is_hot and self.part:tank(self.ablativeResource)
  if not tank then return end
  local rate = tank.capacity * self.lossConst * math.exp(self.lossExp / kelvin)
  self.loss = self.part:process {
    inputs = { [self.ablativeResource] = { rate = rate, mode = "NO_FLOW" } }, by_remaining = true,
  }
end

return Ablator
