local FuelLine = part_module {
  doc = "Lets its part's target reach whatever its part's parent reaches.",
}

function FuelLine:on_start()
  local from, to = self.part.parent, self.part.target
  if from and to then
    from:link(to)
  else
    log.warn("this duct carries nothing: it needs both a parent and a `target`")
  end
end

return FuelLine
