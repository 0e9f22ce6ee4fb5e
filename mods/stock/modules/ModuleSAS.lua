local controls, rates = require("controls"), require("rates")

local SAS = part_module {
  doc = "Draws resources while the SAS group is on. There is no attitude for it to hold.",
  fields = {
    resources = rates.nodes("RESOURCE"),
    standalone = { default = false, doc = "The player can switch it off." },
    standaloneToggle = controls.setting(true, { label = "SAS unit" }),
  },
}

function SAS:on_start()
  self:set_ui("standaloneToggle", { visible = self.standalone })
  if #self.resources == 0 then return end
  self.draw = self.part:process { inputs = rates.inputs(self.resources) }
  controls.start(self, "group", "docked")
end

function SAS:refresh()
  self.draw.running = (self.standaloneToggle or not self.standalone) and self.vessel:group("SAS")
end

return SAS
