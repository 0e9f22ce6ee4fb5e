local controls = require("controls")

local function apply(self)
  self.part.crossfeed = self.crossfeedStatus
end

local Toggle = part_module {
  doc = "Lets the player open and close its part to fuel.",
  fields = {
    crossfeedStatus = controls.setting(false, { label = "Crossfeed", on_change = apply }),
  },
}

-- Not in on_start, where a module ahead of this one could already draw through the part.
Toggle.on_load = apply

controls.switch(Toggle, "crossfeedStatus", {
  on = { "Enable crossfeed", action = "EnableAction" },
  off = { "Disable crossfeed", action = "DisableAction" },
  toggle = { "Toggle crossfeed", event = "ToggleEvent", action = "ToggleAction" },
}, apply)

return Toggle
