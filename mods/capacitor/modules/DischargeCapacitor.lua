-- A module that never ticks: it hands the host two processes, and switches between them.

local function apply(self)
  if not self.discharge then return end
  self.discharge.running, self.discharge.level = self.discharging, self.limiter / 100
  self.recharge.running = self.recharging and not self.discharging
  self:set_ui("Discharge", { visible = not self.discharging })
end

local Capacitor = part_module {
  doc = "Stores charge slowly, and gives it back fast.",
  fields = {
    dischargeRate = { default = 80, min = 0, units = "/s" },
    chargeRate = { default = 4, min = 0, units = "/s" },
    limiter = {
      default = 100, min = 10, max = 100, step = 5, units = "%", label = "Discharge rate",
      persistent = true, tweakable = true, on_change = apply,
    },
    recharging = { default = false, label = "Recharge", persistent = true, tweakable = true, on_change = apply },
    discharging = { default = false, persistent = true, on_change = apply },
  },
}

function Capacitor:on_start()
  local function exchange(from, to, rate)
    return self.part:process { inputs = { [from] = rate }, outputs = { [to] = rate } }
  end
  self.discharge = exchange("StoredCharge", "ElectricCharge", self.dischargeRate)
  self.recharge = exchange("ElectricCharge", "StoredCharge", self.chargeRate)
  apply(self)
end

-- Full batteries only hold a discharge up. It is over when the capacitor is empty.
function Capacitor:on_process(process)
  if process == self.discharge and process.achieved == 0 and self.part:tank("StoredCharge").amount == 0 then
    self.discharging = false
    apply(self)
  end
end

Capacitor:event("Discharge", { scene = "flight" }, function(self)
  self.discharging = true
  apply(self)
end)

Capacitor:action("DischargeAction", { label = "Discharge", group = "Abort" }, function(self) self:Discharge() end)

return Capacitor
