-- Records a session's epoch, and lists the one before for the one server that finds a change.
local epoch, keepMs, newToServer = ARGV[1], ARGV[2], ARGV[3] == '1'
local known = redis.call('GET', KEYS[1])
if known and known ~= epoch and not newToServer then
  -- This read began before the reset that another server has already found.
  return {}
end
redis.call('SET', KEYS[1], epoch, 'PX', keepMs)
return (known and known ~= epoch) and {known} or {}
