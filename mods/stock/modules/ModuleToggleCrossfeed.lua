local function apply(self)
  self.part.crossfeed = self.crossfeedStatus
end

local Toggle = part_module {
  doc = "Lets the player open and close its part to fuel.",
  fields = {
    crossfeedStatus = { default = false, persistent = true, tweakable = true, on_change = apply },
  },
}

-- Not in on_start, where a module ahead of this one could already draw through the part.
Toggle.on_load = apply

Toggle:event("ToggleEvent", function(self)
  self.crossfeedStatus = not self.crossfeedStatus
  apply(self)
end)

return Toggle
