-- A module that reads sub-nodes of its config, and changes its part's tanks, mass and cost.

local Switch = part_module {
  doc = "Lets the player choose in the editor what a tank holds.",
  fields = {
    subtypes = {
      nodes = "SUBTYPE",
      required = true,
      fields = {
        name = { type = "string", required = true },
        addedMass = { default = 0, units = "t" },
        tanks = {
          nodes = "TANK",
          fields = {
            name = { type = "resource", required = true },
            capacity = { type = "number", min = 0, required = true },
            full = true,
          },
        },
      },
    },
    selected = {
      type = "string", label = "Contents", persistent = true, tweakable = true, scene = "editor",
      on_change = function(self) self:fit() end,
    },
    -- Tells a part that was saved, and has its tanks already, from one that needs them.
    fitted = { type = "string", persistent = true },
  },
}

function Switch:on_load(_, source)
  if source ~= "config" then return end
  local names = {}
  for index, subtype in ipairs(self.subtypes) do names[index] = subtype.name end
  self:set_ui("selected", { choices = names })
  self.selected = self.selected or names[1]
end

function Switch:subtype()
  for _, subtype in ipairs(self.subtypes) do
    if subtype.name == self.selected then return subtype end
  end
  error("there is no SUBTYPE named `" .. self.selected .. "`")
end

function Switch:fit()
  local subtype, worth = self:subtype(), 0
  if self.fitted ~= subtype.name then
    for _, tank in ipairs(self.part.tanks) do tank:remove() end
    for _, tank in ipairs(subtype.tanks) do
      self.part:add_tank(tank.name, tank.capacity, tank.full and tank.capacity or 0)
    end
    self.fitted = subtype.name
  end
  for _, tank in ipairs(subtype.tanks) do worth = worth + tank.capacity * world:cost_of(tank.name) end
  self.part:set_mass_modifier(subtype.addedMass)
  self.part:set_cost_modifier(worth)
end

Switch.on_start = Switch.fit

return Switch
