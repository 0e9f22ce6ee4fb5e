local controls = require("controls")

local function apply_crossfeed(self)
  self.part.crossfeed = self.crossfeed
end

local Port = part_module {
  doc = "Joins two vessels, parts them again, and lets the player close the joint to fuel.",
  fields = {
    nodeType = { default = "", doc = "It docks to a port that shares one of these, which have commas between." },
    gendered = false,
    genderFemale = true,
    referenceAttachNode = { default = "", doc = "The node on its face, where a part may be attached in the editor." },
    crossfeed = controls.setting(true, { label = "Crossfeed", on_change = apply_crossfeed }),
    state = { default = "Ready", persistent = true },
  },
}

-- Not in on_start, where a module ahead of this one could already draw through the part.
Port.on_load = apply_crossfeed

function Port:on_start()
  if self.referenceAttachNode ~= "" then self.part:separate_on_stage(self.referenceAttachNode) end
  controls.start(self, "docked", "undocked", "separated", "exploded")
end

function Port:refresh()
  local partner, was_docked = self.part.docked_to, self.state:find("^Docked")
  if partner and not was_docked then
    self.state = self.part.parent == partner and "Docked (docker)" or "Docked (dockee)"
  elseif was_docked and not partner then
    self.state = "Ready"
  end
end

local function fits(self, other)
  if self.gendered ~= other.gendered then return false end
  if self.gendered and self.genderFemale == other.genderFemale then return false end
  local others = "," .. other.nodeType:gsub("%s", "") .. ","
  for size in self.nodeType:gmatch("[^,%s]+") do
    if others:find("," .. size .. ",", 1, true) then return true end
  end
  return self.nodeType == other.nodeType
end

-- Docks to a part of another vessel. False if that has no free port that fits.
function Port:Dock(part)
  local other = part:module("ModuleDockingNode")
  local free = other and part.vessel ~= self.vessel and not self.part.docked_to and not part.docked_to
  if not (free and fits(self, other)) then return false end
  self.part:dock(part)
  return true
end

local function release(self)
  if self.part.docked_to then
    self.part:undock()
  elseif self.referenceAttachNode ~= "" then
    self.part:separate(self.referenceAttachNode)
  end
end

Port:event("Undock", { scene = "flight" }, release)
Port:event("Decouple", { label = "Decouple node", scene = "flight" }, release)
Port:action("UndockAction", { label = "Undock" }, release)
Port:action("DecoupleAction", { label = "Decouple node" }, release)

controls.switch(Port, "crossfeed", {
  on = { "Enable crossfeed", event = "EnableXFeed", action = "EnableXFeedAction" },
  off = { "Disable crossfeed", event = "DisableXFeed", action = "DisableXFeedAction" },
  toggle = { "Toggle crossfeed", action = "ToggleXFeedAction" },
}, apply_crossfeed)

return Port
