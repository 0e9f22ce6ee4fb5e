local ARRIVES = { EXTENDING = "EXTENDED", RETRACTING = "RETRACTED" }

local Deployable = part_module {
  doc = "Something that folds out, and perhaps in again.",
  fields = {
    animationName = { default = "", doc = "With one, it starts folded." },
    isTracking = { default = true, doc = "With neither this nor an animation, it is fixed." },
    retractable = { default = true, doc = "It can fold again in flight." },
    deployTime = { default = 3, min = 0, units = "s", doc = "Stands for the length of the animation." },
    deployState = {
      choices = { "RETRACTED", "EXTENDING", "EXTENDED", "RETRACTING", "BROKEN" }, persistent = true,
      on_change = function(self)
        if self.started then self:move(self.deployState) end
      end,
    },
    arrivesAt = { default = -1, persistent = true, visible = false },
  },
}

local function is_fixed(self)
  return self.animationName == "" and not self.isTracking
end

function Deployable:on_start()
  local state = self.deployState or (self.animationName == "" and "EXTENDED" or "RETRACTED")
  if is_fixed(self) then
    state = state == "BROKEN" and state or "EXTENDED"
    self:set_ui("Extend", { visible = false })
    self:set_ui("Retract", { visible = false })
  end
  self.started = true
  self:move(state, math.min(self.arrivesAt - world.time, self.deployTime))
end

-- Takes up a state, and if that is a moving one, has it end in so many seconds.
function Deployable:move(state, seconds)
  seconds = self.vessel.in_flight and (seconds or self.deployTime) or 0
  if self.timer then self.timer:cancel() end
  self.deployState, self.timer, self.arrivesAt = seconds <= 0 and ARRIVES[state] or state, nil, -1
  if ARRIVES[self.deployState] then
    self.timer, self.arrivesAt = self:after(seconds, "arrive"), world.time + seconds
  end
  self:deployed(self.deployState == "EXTENDED")
end

function Deployable:arrive()
  self:move(self.deployState, 0)
end

-- Tells a subclass whether it is fully out.
function Deployable.deployed() end

Deployable:event("Extend", function(self)
  if self.deployState == "RETRACTED" then self:move("EXTENDING") end
end)

Deployable:event("Retract", function(self)
  local can = not is_fixed(self) and (self.retractable or self.vessel.in_editor)
  if can and self.deployState == "EXTENDED" then self:move("RETRACTING") end
end)

Deployable:action("ExtendAction", { label = "Extend" }, function(self) self:Extend() end)
Deployable:action("RetractAction", { label = "Retract" }, function(self) self:Retract() end)
Deployable:action("ExtendPanelsAction", { label = "Extend or retract" }, function(self)
  if self.deployState == "RETRACTED" then self:Extend() else self:Retract() end
end)

return Deployable
