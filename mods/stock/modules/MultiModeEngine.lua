local MultiMode = part_module {
  doc = "Keeps one of a part's two engines enabled, and switches between them.",
  fields = {
    primaryEngineID = { type = "string", required = true },
    secondaryEngineID = { type = "string", required = true },
    autoSwitchAvailable = true,
    autoSwitch = {
      default = true, persistent = true, tweakable = true,
      doc = "Changes to the secondary engine when the primary flames out.",
      on_change = function(self) self:start() end,
    },
    runningPrimary = {
      default = true, persistent = true, tweakable = true,
      on_change = function(self) self:select_engine() end,
    },
    mode = {
      type = "string",
      get = function(self) return self.runningPrimary and self.primaryEngineID or self.secondaryEngineID end,
    },
  },
}

local function engine_named(self, id)
  for _, engine in ipairs(self.part:modules("ModuleEngines")) do
    if engine.engineID == id then return engine end
  end
  error("the part has no engine with the engineID `" .. id .. "`")
end

function MultiMode:on_start()
  self.primary = engine_named(self, self.primaryEngineID)
  self.secondary = engine_named(self, self.secondaryEngineID)
  self.primary.mode_switch = self
  self:select_engine()
end

-- Every engine has its process by this phase.
function MultiMode:start()
  local burn = self.primary and self.primary.burn
  if burn then burn.fallback = self.autoSwitchAvailable and self.autoSwitch and self.secondary.burn or nil end
end

function MultiMode:select_engine()
  local chosen, other = self.primary, self.secondary
  if not chosen then return end
  if not self.runningPrimary then chosen, other = other, chosen end
  local lit = chosen.EngineIgnited or other.EngineIgnited
  other:set_lit(false)
  other.isEnabled, chosen.isEnabled = false, true
  chosen:set_lit(lit)
end

function MultiMode:engine_flamed_out()
  if self.autoSwitchAvailable and self.autoSwitch and self.runningPrimary then self:ModeEvent() end
end

MultiMode:event("ModeEvent", { label = "Switch mode" }, function(self)
  self.runningPrimary = not self.runningPrimary
  self:select_engine()
end)

MultiMode:action("ModeAction", { label = "Switch mode" }, function(self) self:ModeEvent() end)

for action, label in pairs { ActivateAction = "Activate", ShutdownAction = "Shut down", OnAction = "Toggle" } do
  MultiMode:action(action, { label = label .. " engine" }, function(self)
    local engine = self.runningPrimary and self.primary or self.secondary
    engine[action](engine)
  end)
end

return MultiMode
