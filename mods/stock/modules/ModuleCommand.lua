local controls, rates = require("controls"), require("rates")

local Command = part_module {
  doc = "A pod or a probe core, which may draw resources all the time.",
  fields = {
    resources = rates.nodes("RESOURCE"),
    minimumCrew = { type = "integer", default = 0 },
    hasHibernation = false,
    hibernationMultiplier = { default = 0.01, min = 0, doc = "Scales its draw while it hibernates." },
    hibernation = controls.setting(false, { label = "Hibernate" }),
    hasControl = {
      type = "boolean",
      doc = "It has its crew and all that it draws. The vessel answers its controls either way.",
      get = function(self)
        local is_supplied = not self.vessel.in_flight or controls.supplied(self.draw) > 1 - 1e-9
        return is_supplied and self.part.crew >= self.minimumCrew
      end,
    },
  },
}

function Command:get_info()
  return rates.describe("Draws", rates.inputs(self.resources))
end

function Command:on_start()
  self.draw = self.part:process { inputs = rates.inputs(self.resources) }
  self:set_ui("hibernation", { visible = self.hasHibernation })
  controls.start(self)
end

function Command:refresh()
  self.draw.level = self.hasHibernation and self.hibernation and self.hibernationMultiplier or 1
end

controls.switch(Command, "hibernation", { toggle = { "Toggle hibernation", action = "HibernateToggle" } })

return Command
