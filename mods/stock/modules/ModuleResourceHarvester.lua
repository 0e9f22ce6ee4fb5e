local rates = require("rates")

local AIR = 2

-- By `HarvesterType`: the situations in which it works. One for the air works wherever there is any.
local PLACES = {
  [0] = { name = "the ground", LANDED = true, PRELAUNCH = true },
  [1] = { name = "water", SPLASHED = true },
  [3] = { name = "space", ORBITING = true, SUB_ORBITAL = true, ESCAPING = true },
}

local Harvester = part_module {
  doc = "A converter that takes a resource from the ground, the water, the air or space.",
  extends = "ModuleResourceConverter",
  fields = {
    ConverterName = "Harvester",
    ResourceName = { type = "resource", required = true },
    HarvesterType = { type = "integer", default = 0, min = 0, max = 3, doc = "Ground, water, air or space." },
    Efficiency = { default = 1, min = 0, units = "/s", doc = "What it would get at an abundance of 1." },
    HarvestThreshold = { default = 0, min = 0, doc = "It needs at least this abundance." },
    abundance = {
      default = 0.05, min = 0, max = 1, persistent = true, tweakable = true, label = "Abundance",
      doc = "There is no map of resources, so this stands for the place.",
      on_change = function(self)
        if not self.conversion then return end
        self.conversion.outputs = self:recipe().outputs
        self:refresh()
      end,
    },
  },
}

local function obstacle(self)
  local place = PLACES[self.HarvesterType]
  if place and not place[self.vessel.situation] then return "Needs " .. place.name end
  if self.abundance == 0 or self.abundance < self.HarvestThreshold then return "Too little " .. self.ResourceName end
end

function Harvester:recipe()
  local recipe = Harvester.super.recipe(self)
  rates.add(recipe.outputs, self.ResourceName, self.Efficiency * self.abundance)
  recipe.by_density = self.HarvesterType == AIR or nil
  return recipe
end

function Harvester:on_start(state)
  Harvester.super.on_start(self, state)
  self:subscribe("environment", "refresh")
  self:subscribe("docked", "refresh")
end

function Harvester:refresh()
  Harvester.super.refresh(self)
  if obstacle(self) then self.conversion.running = false end
end

function Harvester:describe_state()
  return self.IsActivated and obstacle(self) or Harvester.super.describe_state(self)
end

return Harvester
