-- A module that waits: a process, a timer and a subscription, and no ticks at any warp.

local Support = part_module {
  doc = "The part's crew breathe. Without Oxygen they hold out for a while, and no longer.",
  fields = {
    breath = { default = 0.002, min = 0, units = "/s", doc = "For each of the crew." },
    grace = { default = 600, min = 0, units = "s" },
    -- A timer is not saved, so the time that it stands for is.
    deadline = { type = "number", persistent = true },
    status = {
      type = "string",
      get = function(self) return self.part.crew == 0 and "Empty" or self.deadline and "Suffocating" or "Fine" end,
    },
  },
}

function Support:on_start()
  self.lungs = self.part:process {
    inputs = { Oxygen = self.breath },
    outputs = { CarbonDioxide = { rate = self.breath, dump = true } },
    level = self.part.crew,
  }
  self:subscribe("crew", function() self.lungs.level = self.part.crew end)
  if self.deadline then self:count_down() end
end

function Support:on_process(lungs)
  if lungs.achieved == 1 or lungs.level == 0 then
    if self.timer then self.timer:cancel() end
    self.deadline = nil
  elseif not self.deadline then
    self.deadline = world.time + self.grace
    self:count_down()
  end
end

function Support:count_down()
  self.timer = self:after(math.max(0, self.deadline - world.time), "lose_crew")
end

function Support:lose_crew()
  log.info("the crew have run out of air")
  world:publish("lifesupport.lost", { part = self.part, crew = self.part.crew })
  self.part.crew, self.deadline = 0, nil
end

return Support
